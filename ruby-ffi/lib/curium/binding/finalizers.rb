# frozen_string_literal: true

module Curium
  # Defines finalizers, and keeps many of them from taking quadratic time.
  #
  # Ruby ends an incremental collection only once a scan of all finalizers finds no new one. A program that keeps making
  # them would have that scan repeated every few objects, so the collection is then finished at once.
  module Finalizers
    MANY = 2**16
    CHECKED_EVERY = 2**9

    @defined = 0
    @run = 0

    class << self
      def define(object, finalizer)
        ObjectSpace.define_finalizer(object, finalizer)
        return unless (@defined += 1) % CHECKED_EVERY == 0 && @defined - @run > MANY

        GC.start(full_mark: false) if GC.latest_gc_info(:state) == :marking
      end

      # Runs the body of one, which must be safe to repeat. Ruby would drop a signal's exception there, so it is queued
      # for when the finalizers are done.
      def run
        @run += 1
        yield
      rescue Exception => e # rubocop:disable Lint/RescueException -- a handler may raise anything, or exit
        yield
        Thread.current.raise(e)
      end
    end
  end
  private_constant :Finalizers
end
