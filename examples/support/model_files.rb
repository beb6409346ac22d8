# frozen_string_literal: true

require "curium"
require "json"
require_relative "download"
require_relative "model_error"
require_relative "progress_line"

# The files of a model: in a folder, or on huggingface.co, from where each is fetched once, when it is first needed.
class ModelFiles
  NAME = %r{\A\w[\w.-]*(/\w[\w.-]*)?\z}

  def self.cache
    own, shared = %w[CURIUM_CACHE_DIR XDG_CACHE_HOME].map { ENV.fetch(_1, "")[/.+/m] }
    File.join(own || File.join(shared || File.join(Dir.home, ".cache"), "curium"), "models")
  end

  attr_reader :folder

  # @param model [String] a folder, or a name such as openai-community/gpt2
  def initialize(model, hub: ENV.fetch("HF_ENDPOINT", "https://huggingface.co"), cache: ModelFiles.cache, log: $stderr)
    @model = @folder = model
    @log = log
    return if File.directory?(model)
    raise ModelError, "#{model} is a file; give the model's folder" if File.exist?(model)
    raise ModelError, "#{model} is neither a folder nor a name such as owner/model" unless model.b.match?(NAME)

    @folder = File.join(cache, model.sub("/", "--"))
    @url = "#{hub.chomp('/')}/#{model}/resolve/main"
  end

  def config = @config ||= json("config.json")

  # @return [Hash{String => Curium::NArray}]
  def weights = Curium.load(path("model.safetensors"))

  # @param optional [Boolean] whether a file that the model lacks counts as an empty one
  # @param kind [Class] Hash or Array
  # @return [Hash, Array]
  def json(name, optional: false, kind: Hash)
    return kind.new if optional && !include?(name)

    value = JSON.parse(File.read(path(name), mode: "rb:bom|utf-8").encode("utf-8"))
    value.is_a?(kind) ? value : raise(JSON::ParserError)
  rescue JSON::ParserError, EncodingError
    raise ModelError, "#{File.join(folder, name)} is damaged: it holds no JSON #{kind == Hash ? 'object' : 'list'}"
  end

  def path(name)
    fetch(name)
    File.join(folder, name).tap { raise ModelError, "#{folder} has no #{name}" unless File.file?(_1) }
  rescue Download::Error => e
    raise ModelError, name == "config.json" ? "there is no folder #{@model}, and #{e.message}" : e.message
  end

  private

  # An absence is cached too, so that a model that has been used once needs no network.
  def include?(name)
    marker = File.join(folder, "#{name.tr('/', '-')}.absent")
    fetch(name) unless File.exist?(marker)
    File.file?(File.join(folder, name))
  rescue Download::NotFound
    FileUtils.mkdir_p(folder, mode: 0o700)
    FileUtils.touch(marker)
    false
  rescue Download::Error => e
    raise ModelError, e.message
  end

  def fetch(name)
    target = File.join(folder, name)
    return if @url.nil? || File.file?(target)

    ProgressLine.open(@log) do |line|
      Download.save("#{@url}/#{name}", target) do |done, total|
        line.show("downloading #{@model}/#{name}: #{[done, *total].map { (_1 / 1000.0).ceil }.join(' of ')} kB")
      end
    end
  end
end
