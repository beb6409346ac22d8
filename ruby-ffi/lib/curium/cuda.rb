# frozen_string_literal: true

module Curium
  module CUDA
  end
end
