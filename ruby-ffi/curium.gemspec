# frozen_string_literal: true

Gem::Specification.new do |spec|
  spec.name = "curium"
  spec.version = File.read(File.expand_path("../VERSION", __dir__)).strip
  spec.summary = "GPU computing for Ruby: Numo-style arrays that run as fused CUDA kernels"
  spec.authors = ["The Curium maintainers"]
  spec.license = "MIT"
  spec.required_ruby_version = ">= 3.1"
  spec.files = Dir.glob("{lib,sig}/**/*.*", base: __dir__)
  spec.extensions = ["ext/Rakefile"] # for an install from git; the platform gem has none
  spec.bindir = "exe"
  spec.executables = ["curium"]
  spec.metadata["rubygems_mfa_required"] = "true"

  spec.add_dependency "ffi", "~> 1.15"
end
