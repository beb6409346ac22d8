# frozen_string_literal: true

module Curium
  # An open file of named arrays. Each is read by a call of its own, so an interrupt or a collection can come between.
  class Archive
    LONGEST_LIST = 200 # characters, in a message

    class << self
      def open(path) = Call.open { |call| call.borrow(:curium_archive_open, path) { yield new(_1) } }

      # @param arrays [Array<Array>] each name with its array
      def save(path, arrays, metadata, compress)
        named = arrays.flat_map { |name, array| [c_string(name), handle_id(name, array)] }
        entries = metadata.flat_map { |key, value| [c_string(key), c_string(metadata_value(key, value))] }
        Call.open do |call|
          call.invoke(:curium_archive_save, path, words(named), arrays.size, words(entries), metadata.size,
                      compress ? ABI::SAVE_COMPRESSED : 0)
        end
      end

      # @return [String] a name or a value in UTF-8, which the bytes of a binary String are taken to be
      def text(value)
        raise TypeError, "the name #{Shown[value]} is no String or Symbol" unless value in String | Symbol

        text = value.to_s
        text = text.encoding == Encoding::BINARY ? text.dup.force_encoding("UTF-8") : text.encode("UTF-8")
        text.include?("\0") ? raise(ArgumentError, "#{Shown[value]} has a null character") : text
      end

      private

      def c_string(value) = FFI::MemoryPointer.from_string(text(value))
      def words(fields) = fields.map(&:to_i).pack("Q*")

      def handle_id(name, array)
        return Handle.id_of(array) if array.is_a?(NArray)

        remedy = array.is_a?(Hash) ? "join nested names, as in \"layer.weight\"" : "cast it to one"
        raise TypeError, "save: #{Shown[name]} is of class #{array.class}, not a Curium array; #{remedy}"
      end

      def metadata_value(key, value)
        return value if value in String | Symbol

        raise TypeError, "save: the metadata's #{Shown[key]} is of class #{value.class}, not a String; use to_s"
      end
    end

    attr_reader :names, :metadata

    def initialize(id)
      @id = id
      Call.open do |call|
        call.invoke(:curium_archive_describe, id, call.output)
        name_count, names, entry_count, entries = call.output.read_array_of_uint64(4)
        @names = strings_at(names, name_count)
        @metadata = strings_at(entries, 2 * entry_count).each_slice(2).to_h
      end
    end

    # It checks them all first, so that a file is refused before any is read.
    def load(only, except)
      wanted = (only ? texts(only).uniq : names) - texts(except)
      Call.open do |call|
        faults = wanted.to_h { [_1, fault_of(call, _1)] }.compact
        raise FileError, "#{faults.values.first}; #{way_round(faults.keys)}" if faults.any?

        wanted.to_h { [_1, call.array(:curium_archive_load, @id, _1, Curium.device.index)] }
      end
    end

    private

    def texts(list) = Array(list).map { Archive.text(_1) }

    def strings_at(address, count)
      return [] if count.zero?

      FFI::Pointer.new(address).get_array_of_string(0, count).each { _1.force_encoding("UTF-8") }
    end

    # @return [String, nil] why an array that is there cannot be loaded
    def fault_of(call, name)
      call.invoke(:curium_archive_check, @id, name)
    rescue FileError => e
      (@known ||= names.to_h { [_1, true] }).key?(name) ? e.message : raise
    end

    def way_round(refused)
      list = (refused.one? ? refused.first : refused).inspect
      return "to load the others, pass except: #{list}" if list.size <= LONGEST_LIST

      "#{refused.size} of its #{names.size} arrays cannot be loaded; choose among Curium.load_names with only:"
    end
  end
  private_constant :Archive
end
