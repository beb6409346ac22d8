# frozen_string_literal: true

# Finds the lines of a text file that are nearest in meaning to each query. With no queries, it reads them as input.
#
#   bin/run examples/search.rb [-m MODEL] [-n COUNT] [--index FILE.safetensors] FILE [QUERY...]

require "curium"
require_relative "support/model_command"
require_relative "support/model_files"
require_relative "support/search/embedder"
require_relative "support/search/vector_file"
require_relative "support/text_file"

options = { model: "sentence-transformers/all-MiniLM-L6-v2", type: Curium::SFloat, count: 5 }
parser = OptionParser.new("usage: search.rb [options] FILE [QUERY...]") do |flags|
  ModelCommand.model_options(flags, options)
  ModelCommand.number(flags, 1.., "-n", "--count COUNT", "how many lines to show for a query (5)")
  flags.on("--index FILE", "a .safetensors file that keeps the lines' vectors for the next run")
end

def embed_lines(embedder, texts)
  long = 0
  vectors = ProgressLine.open do |line|
    embedder.embed(texts) do |done, cut|
      line.show("embedding: #{done} of #{texts.size} lines")
      long = cut
    end
  end
  warn "search.rb: only the first #{embedder.limit} tokens are read of #{long} of the lines" if long.positive?
  vectors
end

def typed_queries
  Enumerator.new do |queries|
    loop do
      $stderr.print "query: " if $stdin.tty?
      queries << ($stdin.gets or break)
    end
  end
end

ModelCommand.run(ModelError, TextFile::Error, VectorFile::Error) do
  path, *queries = parser.parse(ARGV.map { TextFile.utf8(_1, "an argument") }, into: options)
  abort parser.help unless path
  lines = TextFile.read(path).each_line.with_index(1).select { |text, _| text.match?(/[^[:space:]]/) }
  abort "search.rb: #{path} has no text" if lines.empty?
  texts = lines.map { _1.first.strip }

  files = ModelFiles.new(options[:model])
  embedder = Embedder.new(files, type: options[:type])
  weights = File.realpath(files.path("model.safetensors"))
  settings = %w[config.json tokenizer.json sentence_bert_config.json].map { files.json(_1, optional: true).to_json }
  sources = [weights, File.mtime(weights).to_r, *settings, embedder.pooling, options[:type], *texts]
  embedding = -> { embed_lines(embedder, texts) }
  vectors = options[:index] ? VectorFile.fetch(options[:index], sources, &embedding) : embedding.call

  $stdout.sync = true
  (queries.empty? ? typed_queries : queries).each do |given|
    query = TextFile.utf8(given, "a query").strip
    next if query.empty?

    scores, rows = vectors.dot(embedder.embed([query])[0, true]).topk([options[:count], texts.size].min)
    puts query
    scores.to_a.zip(rows.to_a) do |score, row|
      puts format("  %<score>6.3f  %<line>d: %<text>s", score:, line: lines[row].last, text: texts[row])
    end
  end
end
