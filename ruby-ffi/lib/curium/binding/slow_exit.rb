# frozen_string_literal: true

require "ffi"

module Curium
  # ffi keeps each thread's errno under a pthread key, whose destructor calls into Ruby. Ruby keeps a finished thread
  # for three more seconds, and before 3.3 that call crashes once the interpreter has gone. A process may outlive it by
  # that long, to shut CUDA down or to wait for other ranks, so the key is deleted with the last finalizers.
  module SlowExit
    MARK = 0x43757269
    KEYS = (0...1024)

    class << self
      def prepare = ObjectSpace.define_finalizer(@lasting = Object.new, proc { delete_key })

      private

      def delete_key
        key = KEYS.find { holds_errno?(_1) }
        libc("pthread_key_delete", [:uint], :int).call(key) if key
      end

      # Another library's value may be no address. write(2) then fails, where a read would crash.
      def holds_errno?(key)
        value_of = libc("pthread_getspecific", [:uint], :pointer)
        write = libc("write", %i[int pointer size_t], :ssize_t)
        IO.pipe do |reader, writer|
          FFI.errno = MARK
          write.call(writer.fileno, value_of.call(key), 4) == 4 && reader.sysread(4).unpack1("l") == MARK
        end
      end

      def libc(name, parameters, result)
        FFI::Function.new(result, parameters, FFI::DynamicLibrary.open(nil, 0).find_function(name))
      end
    end

    prepare if RUBY_VERSION.start_with?("3.1.", "3.2.")
  end
  private_constant :SlowExit
end
