# frozen_string_literal: true

require_relative "payload"
require_relative "sharded_array"

module Curium
  module Distributed
    # The ranks of a job. Every rank must make the same calls, in the same order, on the same types and shapes; where
    # they do not, all raise DistributedError.
    #
    # A collective takes an array or a number, or Arrays and Hashes of them, and gives new ones in the same structure.
    # It waits for the other ranks' hosts, but not for a GPU.
    class World
      private_class_method :new

      # @return [Integer] this process's number, from 0
      attr_reader :rank

      # @return [Integer] the number of ranks
      attr_reader :size

      # @return [Integer] its rank among those on its host
      attr_reader :local_rank

      # @return [Device] this rank's device
      attr_reader :device

      def initialize(owner)
        @owner = owner
        @rank, @size, @local_rank, index = describe { _1.get_array_of_int64(0, 4) }
        @device = Devices.at(index)
      end

      # @return [Float] the seconds that a call waits for another rank
      def timeout = describe { _1.get_double(32) }

      # Sets {#timeout}.
      def timeout=(seconds)
        Distributed.init(timeout: Arguments.number(:timeout=, "the timeout", seconds))
      end

      # Waits until every rank has called it.
      # @return [nil]
      def barrier = Call.open { |call| call.invoke(:curium_world_barrier, @owner.id) }

      # Combines the ranks' elements. Every rank gets the same bits.
      # @param op [:sum, :mean, :prod, :min, :max]
      def all_reduce(value, op = :sum) = collect(:all_reduce, value, combining(:all_reduce, op))

      # This rank's equal part, along the first axis, of what {#all_reduce} gives.
      def reduce_scatter(value, op = :sum) = collect(:reduce_scatter, value, combining(:reduce_scatter, op))

      # The root's value. The other ranks give one of the same types and shapes, which is not read.
      def broadcast(value, root: 0) = collect(:broadcast, value, rank_number(:broadcast, root))

      # Every rank's value, joined along the first axis. Numbers give a vector.
      def all_gather(value) = collect(:all_gather, value, 0)

      # Sends an equal part of the first axis to each rank, and joins the parts that it gets.
      def all_to_all(value) = collect(:all_to_all, value, 0)

      # Sends a value to one rank. It waits until that rank receives, so in a ring, have the even ranks send first.
      # @return [nil]
      def send_to(rank, value)
        peer = rank_number(:send_to, rank)
        payload = Payload.new(:send_to, value, device)
        Call.open { |call| call.invoke(:curium_world_send, @owner.id, peer, payload.label, *payload.handles) }
      end

      # Receives what one rank gives to {#send_to}.
      # @param like [NArray, Array, Hash, Numeric, nil] the structure, types and shapes; needed unless one array comes
      def receive_from(rank, like: nil)
        peer = rank_number(:receive_from, rank)
        like.nil? ? Call.open { _1.array(:curium_world_receive, @owner.id, peer) } : collect(:receive, like, peer)
      end

      # Splits the rows of an array that every rank has. The first ranks get one more, if they do not divide evenly.
      # @return [ShardedArray]
      def shard(array) = distribute(:shard, array, 0)

      # The ranks' own rows, which may differ in number, as one array.
      # @return [ShardedArray]
      def from_local(array) = distribute(:from_local, array, 1)

      # Each rank reads only its own rows of a .npy file, onto the current device.
      # @return [ShardedArray]
      def load(path) = sharded(:curium_world_load, File.path(path), Curium.device.index)

      def inspect = "#<#{self.class} rank #{rank} of #{size}, on #{device}>"

      private

      def describe
        Call.open do |call|
          call.invoke(:curium_world_describe, @owner.id, call.output)
          yield call.output
        end
      end

      def collect(name, value, setting)
        payload = Payload.new(name, value, device)
        arguments = [@owner.id, ABI::COLLECTIVES.index(name), setting, payload.label, *payload.handles]
        payload.with(Call.open { |call| call.list(:curium_world_collect, *arguments, count: payload.size) })
      end

      def combining(name, op)
        ABI::COMBINES.index(op.is_a?(String) ? op.to_sym : op) or
          raise ArgumentError, "#{name}: the operation must be one of #{ABI::COMBINES}, not #{Shown[op]}"
      end

      def rank_number(name, value)
        return value if value.is_a?(Integer) && value.bit_length < 32

        raise TypeError, "#{name}: a rank is an Integer from 0 to #{size - 1}, not #{Shown[value]}"
      end

      def distribute(name, array, is_local)
        raise TypeError, "#{name}: expected an array, not #{Shown[array]}" unless array in NArray | Array

        array = NArray.cast(array)
        sharded(:curium_world_shard, Handle.id_of(array), is_local)
      end

      def sharded(function, *arguments)
        slot = FFI::MemoryPointer.new(:uint64)
        local = Call.open { |call| call.array(function, @owner.id, *arguments, slot) }
        ShardedArray.__send__(:new, Partition.new(self, Owner.new(slot.read_uint64)), local)
      end
    end
  end
end
