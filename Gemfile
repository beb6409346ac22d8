# frozen_string_literal: true

source "https://rubygems.org"

gemspec path: "ruby-ffi"

gem "csv"
gem "minitest", "~> 5.15"
gem "rbs"
gem "rubocop"
