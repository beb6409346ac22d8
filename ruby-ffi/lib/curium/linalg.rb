# frozen_string_literal: true

module Curium
  module Linalg
  end
end
