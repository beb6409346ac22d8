#pragma once

/// Starts the kernel on a GPU's stream. Returns null, or CUDA's text for why it could not.
const char* launch_average(int gpu, void* stream, const float* signal, float* means, long size, int radius);
