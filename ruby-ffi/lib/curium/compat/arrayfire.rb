# frozen_string_literal: true

require_relative "../../curium"
%w[grid af_array device blas lapack algorithm data random statistics].each { require_relative "arrayfire/#{_1}" }

# The interface of arrayfire-rb, over Curium's arrays.
module ArrayFire
  # The release of arrayfire-rb that this follows.
  VERSION = "3.5.0"
end
