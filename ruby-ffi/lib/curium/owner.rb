# frozen_string_literal: true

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

      def call(_object_id) = Interrupts.in_finalizer { ABI::Quick.curium_release(@id, nil) }
    end

    attr_reader :id

    def initialize(id)
      @id = id
      release_when_collected
    end

    private

    def release_when_collected = ObjectSpace.define_finalizer(self, Release.new(@id))
  end
  private_constant :Owner
end
