# frozen_string_literal: true

require_relative "../curium"
require_relative "numo/extension_error"

if defined?(Numo::NArray)
  raise Curium::Error, "the real Numo is already loaded, so curium/numo cannot take its name; require curium/numo " \
                       "first, or require curium alone and convert with cast and to_numo"
end

# Curium under Numo's names, so that code written for Numo runs unchanged.
module Numo
  Curium.constants.each do |name|
    constant = Curium.const_get(name)
    const_set(name, constant) if constant.is_a?(Class) && constant <= Curium::NArray
  end
  NMath = Curium::NMath

  # Libraries print the names of array classes, and compare them.
  %i[name to_s inspect].each do |method|
    NArray.define_singleton_method(method) { super()&.sub(/\ACurium::/, "Numo::") }
  end

  # The release of numo-narray-alt that Curium follows. Libraries check both constants.
  NArray::VERSION = "0.11.2"
  NArray::ALTERNATIVE = true
  def NArray.alternative? = NArray::ALTERNATIVE

  Linalg = Curium::Linalg
  Pocketfft = Curium::FFT

  # The release of numo-linalg-alt that Curium follows.
  Linalg::VERSION = "0.9.1"
end

# Ruby takes a feature that is listed here as loaded, whichever gems are installed.
$LOADED_FEATURES.concat(%w[narray narray/alt linalg linalg/autoloader pocketfft].map { "numo/#{_1}.rb" })

Curium.const_get(:ExtensionError).watch
