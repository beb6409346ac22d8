# frozen_string_literal: true

module Curium
  module Random
  end
end
