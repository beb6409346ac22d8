# frozen_string_literal: true

module Curium
  # Loads the private parts of the gem that few programs need, all at once and with interrupts held off.
  #
  # An autoload in the middle of a call could meet a timeout. RubyGems may then keep its lock for good, and every other
  # thread would hang at its next +require+.
  module Parts
    NAMES = {
      compile: %i[Compiling CompiledFunction], grad: %i[Compiling Differentiating GradientFunction],
      kernel: %i[Kernels KernelFunction], profile: %i[Profiling Profile Timing Stream Event]
    }.freeze
    LOADED = {} # rubocop:disable Style/MutableConstant -- it grows with the features that are used

    # @return [Array<Module>]
    def self.load(feature)
      LOADED[feature] ||= Thread.handle_interrupt(Object => :never) do
        parts = NAMES.fetch(feature).map { Curium.const_get(_1) }
        parts.each { |part| part.constants(false).each { part.const_get(_1) } }
      end
    end
  end
  private_constant :Parts
end
