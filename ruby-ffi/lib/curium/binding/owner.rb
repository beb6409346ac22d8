# frozen_string_literal: true

require_relative "finalizers"

module Curium
  # For what holds ids, whose copies would name something else in another process.
  module Undumpable
    def marshal_dump = raise(TypeError, "cannot dump a generator, kernel, stream or event; make it again after loading")
    def encode_with(_coder) = raise(TypeError, "cannot dump to YAML; use Marshal, or an array's to_a")
  end
  private_constant :Undumpable

  # Owns one handle of the C library, until it is collected. It is an object apart from the one that users see,
  # because +dup+ copies finalizers. Keep it reachable for as long as a call has its id.
  class Owner
    include Undumpable

    # A finalizer, which must not refer to the object that it is for.
    class Release
      def initialize(id)
        @id = id
      end

      def call(_object_id) = Finalizers.run { ABI::Quick.curium_release(@id, nil) }
    end

    # A finalizer that only refers to something.
    Keeper = Struct.new(:kept) { def call(_object_id) = nil }

    attr_reader :id

    def initialize(id)
      @id = id
      release_when_collected
    end

    private

    # Ractor.make_shareable clones all that an object refers to. A copy releases nothing, and its finalizer keeps the
    # original alive: an instance variable would be replaced in its turn.
    def initialize_copy(original)
      ObjectSpace.undefine_finalizer(self)
      ObjectSpace.define_finalizer(self, Keeper.new(original))
    end

    def release_when_collected = Finalizers.define(self, Release.new(@id))
  end
  private_constant :Owner
end
