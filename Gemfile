# frozen_string_literal: true

# These come from the system's packages, which bin/test installs: `bundle install --local`.
gemspec path: "ruby-ffi"

gem "csv"
gem "minitest", "~> 5.15"
gem "rbs"
