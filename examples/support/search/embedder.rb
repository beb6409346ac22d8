# frozen_string_literal: true

require_relative "../models/bert"
require_relative "../tokenizers/word_piece"

# Turns texts into unit vectors with a BERT model, pooled and cut short as sentence-transformers would.
class Embedder
  POOLINGS = { %w[pooling_mode_mean_tokens] => :mean, %w[pooling_mode_cls_token] => :cls, [] => :mean }.freeze
  MODULES = %w[Transformer Pooling Normalize].freeze
  SETTINGS = %w[max_seq_length do_lower_case].freeze
  BATCH_TOKENS = 4096

  # @return [Integer] the most tokens of a text that are read
  attr_reader :limit

  # @return [:mean, :cls]
  attr_reader :pooling

  # @param files [ModelFiles]
  def initialize(files, type: Curium::SFloat)
    config = files.config
    ModelError.check("config.json", config, Bert::SUPPORTED) # before the weights are fetched
    check_modules(files)
    @tokenizer = WordPiece.new(files.json("tokenizer.json"))
    length, @lowers_case = files.json("sentence_bert_config.json", optional: true).values_at(*SETTINGS)
    @limit = [length, config.fetch("max_position_embeddings")].compact.min
    @pooling = pooling_of(files)
    @width = config.fetch("hidden_size")
    @model = Bert.new(config, files.weights, type:)
  rescue KeyError => e
    raise ModelError, "the model's config.json or tokenizer.json lacks #{e.key}"
  end

  # Yields, after each batch, how many texts are done, and how many of those were cut short.
  # @return [Curium::SFloat] [texts, width]
  def embed(texts)
    vectors = Curium::SFloat.zeros(texts.size, @width)
    done = cut = 0
    batches(texts).each do |batch|
      vectors[batch.map(&:last), true] = embed_ids(batch.map(&:first))
      done += batch.size
      cut += batch.count { |_, whole| !whole }
      yield done, cut if block_given?
    end
    vectors.isfinite.all? || texts.empty? ? vectors : raise(ModelError, ModelError::NOT_FINITE)
  end

  private

  def check_modules(files)
    names = files.json("modules.json", optional: true, kind: Array).grep(Hash).map { _1["type"].to_s[/\w*\z/] }
    other = (names - MODULES).first
    raise ModelError, "the model's modules.json lists #{other}; only #{MODULES.join(', ')} are supported" if other
  end

  def pooling_of(files)
    settings = files.json("1_Pooling/config.json", optional: true)
    return settings["pooling_mode"].to_sym if %w[mean cls].include?(settings["pooling_mode"])

    modes = settings.select { |name, on| name.start_with?("pooling_mode") && on }
    POOLINGS.fetch(modes.keys) { raise ModelError, "the model pools by #{modes}; only the mean or CLS is supported" }
  end

  # Texts of like length go together, so that little is padding. The longest are first, and need the most memory.
  # @return [Enumerable<Array>] lists of each text's ids, whether those are all, and its row
  def batches(texts)
    rest = texts.each_with_index.map do |text, row|
      *ids, last = @tokenizer.encode(@lowers_case ? text.downcase : text, limit: limit + 1)
      [ids.first(limit - 1) << last, ids.size < limit, row]
    end
    rest.sort_by! { |ids, _, row| [-ids.size, row] }
    Enumerator.new { |all| all << rest.shift([BATCH_TOKENS / rest.first.first.size, 1].max) until rest.empty? }
  end

  def embed_ids(rows)
    length = rows.first.size
    ids = Curium::Int32.cast(rows.map { _1 + ([0] * (length - _1.size)) })
    mask = Curium::Int32.new(length).seq < Curium::Int32.cast(rows.map { [_1.size] }) if rows.last.size < length
    @model.embed(ids, mask, pooling: @pooling)
  end
end
