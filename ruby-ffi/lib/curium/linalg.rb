# frozen_string_literal: true

require_relative "linalg/core"
require_relative "linalg/options"
require_relative "linalg/eigenvalues"
require_relative "linalg/factorizations"
require_relative "linalg/norms"
require_relative "linalg/products"
require_relative "linalg/singular_values"
require_relative "linalg/systems"

module Curium
  # Dense linear algebra, with numo-linalg-alt's names, keywords and order of results.
  #
  # Any array may be given as a Ruby Array. Outside +dot+ and +matmul+, integers are taken as DFloat, and HFloat and
  # BFloat as SFloat. No argument is overwritten. A stack is an array whose last two axes are matrices.
  module Linalg
    # numo-linalg-alt's name for it.
    LapackError = LinalgError
  end
end
