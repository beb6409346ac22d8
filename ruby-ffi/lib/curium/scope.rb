# frozen_string_literal: true

require_relative "results"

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

      def run(scope, call, &)
        result = Interrupts.with_fiber_variable(:curium_scope, scope, &)
        Results.arrays_in(result).each { call.invoke(:curium_scope_spare, scope, Handle.id_of(_1), current || 0) }
        result
      ensure
        call.invoke(:curium_scope_free, scope)
      end
    end
  end
  private_constant :Scope

  # Frees the arrays that this fiber makes in the block when it ends, in whatever way. Spared are those
  # marked with NArray#keep, and those that the block's value reaches through Arrays, Hashes and views.
  # @return the block's value
  def self.scope(&block)
    Call.open { |call| call.borrow(:curium_scope_new) { |scope| Scope.run(scope, call, &block) } }
  end
end
