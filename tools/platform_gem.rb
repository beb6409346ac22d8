# frozen_string_literal: true

require "fileutils"
require "open3"
require "rubygems/package"
require "tmpdir"

# The gem with the C library inside, which compiles nothing when it is installed.
module PlatformGem
  ROOT = File.expand_path("..", __dir__)
  SOURCES = File.join(ROOT, "ruby-ffi")
  LIBRARY = "lib/curium/libcurium.so"

  PROCESSORS = { 62 => "x86_64", 183 => "aarch64" }.freeze # by their numbers in an ELF header
  OLDEST_GLIBC = Gem::Version.new("2.28")
  GLIBC = /\A(ld-linux-[\w-]+|lib(c|dl|m|mvec|pthread|rt))\.so\.\d+\z/

  class << self
    # @param library [String] the path of libcurium.so
    # @param portable [Boolean] whether to refuse a library that needs more than glibc 2.28
    # @return [String] the path of the gem, in +folder+
    def build(library, folder, portable: false)
      check_portable(library) if portable
      spec = Gem::Specification.load(File.join(SOURCES, "curium.gemspec")).dup
      spec.platform = platform_of(library, portable)
      spec.files = spec.files - spec.extensions
      spec.extensions = []
      path = File.expand_path(spec.file_name, folder)
      Dir.mktmpdir do |stage|
        spec.files = gather(spec.files, library, stage)
        Gem::DefaultUserInteraction.use_ui(Gem::SilentUI.new) do
          Dir.chdir(stage) { Gem::Package.build(spec, false, false, path) }
        end
      end
      path
    end

    private

    # The "gnu" keeps the gem off musl. RubyGems before 3.3.22 drops it from a String, and then cannot install such a
    # gem from the current folder. So a gem for a machine with that RubyGems goes without.
    def platform_of(library, portable)
      parts = [PROCESSORS.fetch(File.binread(library, 2, 18).unpack1("S<")), "linux", "gnu"]
      Gem::Platform.new(portable ? parts : parts.join("-"))
    end

    def check_portable(library)
      text, status = Open3.capture2("readelf", "--wide", "--dynamic", "--version-info", library)
      raise "readelf cannot read #{library}" unless status.success?

      needs = [*text.scan(/\((?:NEEDED|RPATH|RUNPATH)\).*\[(.*)\]/).flatten.grep_v(GLIBC),
               *text.scan(/Name: GLIBC_([\d.]+)/).flatten.uniq.select { Gem::Version.new(_1) > OLDEST_GLIBC }
                    .map { "glibc #{_1}" }]
      raise "#{library} is not portable: it needs #{needs.join(', ')}" if needs.any?
    end

    # Copies the gem's files to one folder, and gives their names.
    def gather(files, library, stage)
      origins = files.to_h { [_1, File.join(SOURCES, _1)] }.merge(LIBRARY => library)
      origins.update(%w[LICENSE README.md].to_h { [_1, File.join(ROOT, _1)] })
      origins.each do |name, origin|
        FileUtils.mkdir_p(File.dirname(File.join(stage, name)))
        FileUtils.install(origin, File.join(stage, name), mode: File.executable?(origin) ? 0o755 : 0o644)
      end
      system(ENV.fetch("STRIP", "strip"), File.join(stage, LIBRARY), exception: true)
      origins.keys
    end
  end
end
