# frozen_string_literal: true

# What <tt>include Curium</tt> gives.
module Curium
  # It is included in Curium's place. Ruby would hand over the private constants too, and those would hide a user's
  # own +Operation+ or +Transfer+.
  module PublicNames; end
  NAMING = Mutex.new
  private_constant :PublicNames, :NAMING

  private_class_method def self.append_features(base)
    values = constants.to_h { [_1, const_get(_1)] } # another thread may run while one loads
    NAMING.synchronize { values.except(*PublicNames.constants).each { PublicNames.const_set(*_1) } }
    base.include(PublicNames)
  end
end
