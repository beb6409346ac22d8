# frozen_string_literal: true

module Curium
  module RawCalls
    # The methods of each struct and union. A field takes and gives what a parameter of its type does.
    module Fields
      # @param base [Class] FFI::Struct or FFI::Union
      # @return [Class] with the layout that the compiler found, which ffi could not work out for every struct
      def self.new_class(base, record, name, size, alignment)
        Class.new(base) do
          include Fields
          %i[name to_s inspect].each { |method| define_singleton_method(method) { name } }
          define_method(:record) { record }
          private :record
          pack alignment
          self.size = size
          layout(*record.fields.flat_map { |field, place| [field, place.type.native, place.offset] })
        end
      end

      # @param source [FFI::Pointer, Hash, nil] the memory that it lies in, or else some fields. The rest are zero
      def initialize(source = nil)
        super(source.nil? || source.is_a?(Hash) ? record.allocate : source)
        @borrowed = {}
        source.each { |name, value| self[name] = value } if source.is_a?(Hash)
      end

      # @return [Object] an inner struct shares this one's memory; an array is a frozen copy
      def [](name)
        field(name).read(to_ptr).tap { |value| [value].flatten.grep(Fields) { _1.share(@borrowed) } }
      end

      # The struct keeps what a pointer field is given, until the field is given something else.
      def []=(name, value)
        place = field(name)
        borrowed = Borrowed.new(record.library)
        borrowed.naming("#{record.name}: #{name}") { place.write(to_ptr, value, borrowed) }
        @borrowed[to_ptr.address + place.offset] = borrowed
      end

      # @return [Array<NArray>] the Curium arrays that its fields have been given
      def arrays = borrowed.flat_map(&:arrays)

      # @api private
      # @return [Array<Borrowed>] of the fields that a call has more to do for than keep
      def borrowed = @borrowed.values.reject(&:plain?)

      # @return [Hash{Symbol => Object}]
      def to_h = members.to_h { [_1, self[_1]] }

      # A union shows no values, since nothing says which of its pointers may be followed.
      def inspect = is_a?(FFI::Union) ? "#<#{record.name}>" : "#<#{record.name} #{to_h.inspect[1..-2]}>"

      protected

      def share(borrowed) = @borrowed = borrowed

      private

      # ffi's own copies a table of references that only its own []= makes, and crashes without one.
      def initialize_copy(original)
        FFI::Struct.instance_method(:initialize).bind_call(self, record.allocate)
        to_ptr.put_bytes(0, original.to_ptr.read_bytes(size))
        @borrowed = @borrowed.transform_keys { _1 - original.to_ptr.address + to_ptr.address }
      end

      def field(name)
        record.fields.fetch(name) do
          raise ArgumentError, "#{record.name} has no field #{name.inspect}; it has #{members.join(', ')}"
        end
      end
    end
  end
end
