# frozen_string_literal: true

module Curium
  # A caller's value as an error message shows it.
  module Shown
    LONGEST = 80

    def self.[](value) = value.inspect[0, LONGEST]
  end
  private_constant :Shown
end
