# frozen_string_literal: true

module Curium
  module Distributed
    # Which rows each rank has.
    class Partition
      attr_reader :world, :rows, :own_rows

      def initialize(world, owner)
        @world = world
        @owner = owner
        @rows = start(world.size)
        @own_rows = start(world.rank)...start(world.rank + 1)
      end

      def id = @owner.id

      private

      def start(rank)
        Call.open do |call|
          call.invoke(:curium_partition_start, id, rank, call.output)
          call.output.read_int64
        end
      end
    end
  end
end
