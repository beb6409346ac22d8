# frozen_string_literal: true

module Curium
  module FFT
  end
end
