# frozen_string_literal: true

require_relative "reachability"

# Freeing arrays without waiting for the garbage collector.
module Curium
  # The curium_scope of each fiber's innermost Curium.scope.
  module Scope
    class << self
      def current = Thread.current[:curium_scope]

      # Makes a new array a member of the current scope, if there is one.
      def adopt(handle, call)
        scope = current
        call.invoke(:curium_scope_add, scope, handle.id) if scope
        handle
      end

      # A block that ends in +break+, +return+ or +throw+ gives its value where this cannot see it. Its arrays are then
      # left to the garbage collector.
      def run(scope, call, &)
        (outcome = [Interrupts.with_fiber_variable(:curium_scope, scope, &)]).first
      rescue Exception => e # rubocop:disable Lint/RescueException -- it goes on
        outcome = [e]
        raise
      ensure
        free(scope, call, outcome) if outcome || Thread.current.status == "aborting"
      end

      private

      def free(scope, call, value)
        Reachability.arrays_from(value).each { call.invoke(:curium_scope_spare, scope, Handle.id_of(_1), current || 0) }
        call.invoke(:curium_scope_free, scope)
      end
    end
  end
  private_constant :Scope

  # Frees the arrays that this fiber makes in the block when it ends. Spared are those marked with NArray#keep, and
  # those that the block's value, or the exception that it raises, refers to. +break+, +return+ and +throw+ spare all.
  # @return the block's value
  def self.scope(&block)
    Call.open { |call| call.borrow(:curium_scope_new) { |scope| Scope.run(scope, call, &block) } }
  end
end
