# frozen_string_literal: true

require "open3"
require "tmpdir"
require_relative "cache"

module Curium
  class Native
    # Turns a user's file into a loaded library.
    #
    # nvcc hands its arguments on through a shell, so it never sees a path or a macro of the user's. It works in a
    # new folder, where links with plain names stand for the folders, on a file that has the rest.
    class Build
      GUARD = File.join(__dir__, "guard.hpp")
      LINK = %r{(?<![\w/])(?:\./)?(include\d+)(?=/)}
      IDENTIFIER = /\A[A-Za-z_]\w*\z/

      # A library stays loaded, since CUDA's runtime in it cleans up at exit.
      LOADED = [] # rubocop:disable Style/MutableConstant -- it only grows

      def initialize(toolchain, path, names, defines:, include_folders:, options:)
        @toolchain = toolchain
        @path = real_path(path)
        @links = { "curium-guard.hpp" => GUARD }
        folders = [File.dirname(@path), *include_folders]
        folders.each_with_index { |folder, index| @links["include#{index}"] = real_path(folder) }
        @main = main_source(names, defines)
        @options = options.map(&:to_s)
      end

      # @return [FFI::DynamicLibrary]
      def load
        cache = Cache.new([@toolchain.identity, @links, @main, @options])
        cached = cache.find
        return open_library(cached) if cached

        Dir.mktmpdir("curium") do |folder|
          library = compile(folder)
          open_library(cache.save(library, inputs_in(folder)) || library)
        end
      end

      private

      def real_path(path)
        File.realpath(path)
      rescue SystemCallError => e
        raise FileError, "cannot read #{path}: #{e.class.new.message}"
      end

      def identifier(name)
        name.match?(IDENTIFIER) ? name : raise(ArgumentError, "#{Shown[name]} is not a name in C")
      end

      def macro(name, value)
        raise ArgumentError, "the macro #{name} must fit on one line" if value.to_s.match?(/[\r\n]|\\\z/)

        "#define #{identifier(name)} #{{ true => 1, false => 0 }.fetch(value, value)}\n"
      end

      # A header's name has no escapes, only two kinds of delimiter.
      def header_name(path)
        return %("#{path}") unless path.match?(/["\r\n]/)
        return "<#{path}>" unless path.match?(/[>\r\n]/)

        raise FileError, "C++ cannot include a file named #{File.basename(path).inspect}; rename it"
      end

      def main_source(names, defines)
        entries = names.map { "curium_native::entry<#{identifier(_1)}>(#{_1}), " }
        <<~CPP
          #{defines.map { macro(*_1) }.join}
          #include #{header_name("include0/#{File.basename(@path)}")}
          #include "curium-guard.hpp"
          #line 1 "functions:"
          extern "C" { curium_native::Entry curium_native_entries[] = {#{entries.join}{}}; }
        CPP
      end

      def compile(folder)
        @links.each { |name, path| File.symlink(path, File.join(folder, name)) }
        File.write(File.join(folder, "main.cu"), @main)
        includes = [*@links.keys.grep(/\Ainclude/), "."].map { "-I#{_1}" }
        log, status = Open3.capture2e(*@toolchain.command, *includes, "-MMD", "-MF", "inputs", "main.cu", *@options,
                                      "-o", "library.so", chdir: folder)
        return File.join(folder, "library.so") if status.success?

        raise CompileError, ["cannot build #{@path}:", with_real_paths(log), *@toolchain.advice].join("\n")
      end

      def with_real_paths(log) = log.scrub.chomp.gsub(LINK) { @links.fetch(Regexp.last_match(1), _1) }

      # The files that went into the library, from the compiler's rule for make.
      def inputs_in(folder)
        names = File.read(File.join(folder, "inputs")).scan(/(?:\\.|[^\s\\])+/).map { _1.gsub(/\\(.)|\$(\$)/, '\+') }
        paths = names.map { File.join(_1.start_with?("/") ? "/" : folder, _1) }.select { File.file?(_1) }
        paths.map { File.realpath(_1) }.reject { @toolchain.own?(_1) || _1.start_with?("#{File.realpath(folder)}/") }
      end

      def open_library(path)
        LOADED << (library = FFI::DynamicLibrary.open(path, FFI::DynamicLibrary::RTLD_NOW))
        library
      rescue LoadError => e
        raise CompileError, "cannot load what was built from #{@path}: #{e.message}"
      end
    end
  end
end
