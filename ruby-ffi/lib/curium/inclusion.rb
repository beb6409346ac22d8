# frozen_string_literal: true

# What <tt>include Curium</tt> gives.
module Curium
  # It is included in Curium's place. Ruby would hand over the private constants too, and those would hide a user's
  # own +Operation+ or +Transfer+.
  module PublicNames; end
  private_constant :PublicNames

  private_class_method def self.append_features(base)
    constants.each do |name|
      value = const_get(name) # another thread may run while this loads
      PublicNames.const_set(name, value) unless PublicNames.const_defined?(name, false)
    end
    base.include(PublicNames)
  end
end
