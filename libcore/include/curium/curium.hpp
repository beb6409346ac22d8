#pragma once

#include "curium/array.hpp"
#include "curium/cooperation.hpp"
#include "curium/creation.hpp"
#include "curium/device.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "curium/scope.hpp"
#include "curium/shaping.hpp"
#include "curium/stats.hpp"
#include "curium/version.hpp"
