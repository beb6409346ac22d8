# frozen_string_literal: true

require "objspace"

module Curium
  # Finds the arrays that an object keeps alive, as the garbage collector would.
  module Reachability
    # Through these, everything reaches everything.
    PROGRAM_WIDE = [Module, Thread, Fiber].freeze

    class << self
      # @return [Array<NArray>]
      def arrays_from(root)
        seen = {}.compare_by_identity
        seen_internals = {}
        pending = [root]
        until pending.empty?
          object = pending.pop
          is_internal = (object in ObjectSpace::InternalObjectWrapper)
          table, key = is_internal ? [seen_internals, object.internal_object_id] : [seen, object]
          table[key] ||= pending.concat(neighbours_of(object))
        end
        seen.keys.grep(NArray).grep_v(Methods::Objects)
      end

      private

      def neighbours_of(object)
        case object
        when Methods::Objects then ObjectSpace.reachable_objects_from(object)
        when NArray then object.__send__(:users_variables).values
        when *PROGRAM_WIDE then []
        else ObjectSpace.reachable_objects_from(object) || []
        end
      end
    end
  end
  private_constant :Reachability
end
