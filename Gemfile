# frozen_string_literal: true

# These come from the system's packages, which bin/test and bin/lint install: `bundle install --local`.
gemspec path: "ruby-ffi"

gem "csv"
gem "minitest", "~> 5.15"
gem "rbs"
gem "rubocop"
