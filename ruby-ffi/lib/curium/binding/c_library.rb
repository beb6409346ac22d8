# frozen_string_literal: true

require "ffi"

module Curium
  # Finds libcurium.so, and refuses one that is too old.
  module CLibrary
    SONAME = "libcurium.so.1"

    class << self
      # @param abi_version [Integer] the lowest that will do
      # @return [String] the path or the soname that it was opened by
      # @raise [LoadError]
      def find(abi_version)
        name, cure = candidate
        found = abi_version_of(FFI::DynamicLibrary.open(name, FFI::DynamicLibrary::RTLD_LAZY))
        return name if found >= abi_version

        raise LoadError, "#{name} is too old: it has ABI version #{found}, and this gem needs #{abi_version}"
      rescue LoadError => e
        raise LoadError, "cannot load Curium's C library (#{e.message.strip}); #{cure}", cause: nil
      end

      private

      def candidate
        chosen = ENV.fetch("CURIUM_LIBRARY", "")
        return chosen, "unset CURIUM_LIBRARY, or set it to the libcurium.so of this release" unless chosen.empty?

        own = File.expand_path("../libcurium.so", __dir__)
        return own, "if it was built for another system, install the gem from git" if File.exist?(own)

        [SONAME, "install the platform gem or the gem from git, or in a checkout, run through bin/run"]
      end

      def abi_version_of(library)
        function = library.find_function("curium_abi_version")
        function ? FFI::Function.new(:int32, [], function).call : 0
      end
    end
  end
  private_constant :CLibrary
end
