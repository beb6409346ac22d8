# frozen_string_literal: true

require "fileutils"
require "rubygems/package"
require "tmpdir"

# The gem with the C library inside, which compiles nothing when it is installed.
module PlatformGem
  ROOT = File.expand_path("..", __dir__)
  SOURCES = File.join(ROOT, "ruby-ffi")
  LIBRARY = "lib/curium/libcurium.so"

  class << self
    # @param library [String] the path of libcurium.so
    # @return [String] the path of the gem, in +folder+
    def build(library, folder)
      spec = Gem::Specification.load(File.join(SOURCES, "curium.gemspec")).dup
      spec.platform = "#{Gem::Platform.local.cpu}-linux"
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

    # Copies the gem's files to one folder, and gives their names.
    def gather(files, library, stage)
      origins = files.to_h { [_1, File.join(SOURCES, _1)] }.merge(LIBRARY => library)
      origins.update(%w[LICENSE README.md].to_h { [_1, File.join(ROOT, _1)] })
      origins.each do |name, origin|
        FileUtils.mkdir_p(File.dirname(File.join(stage, name)))
        FileUtils.install(origin, File.join(stage, name), mode: File.executable?(origin) ? 0o755 : 0o644)
      end
      system("strip", File.join(stage, LIBRARY), exception: true)
      origins.keys
    end
  end
end
