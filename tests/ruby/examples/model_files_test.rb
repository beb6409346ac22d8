# frozen_string_literal: true

require "stringio"
require_relative "../test_helper"
require_relative "../support/loopback_server"
require_relative "../../../examples/support/model_files"

class ModelFilesTest < CuriumTest
  CONFIG = "/owner/model/resolve/main/config.json"

  test "a file is fetched once, through redirects, with its progress shown" do
    with_hub(CONFIG => redirect("/elsewhere"), "/elsewhere" => answer('{"width": 3}')) do |files, server, log|
      2.times { assert_equal({ "width" => 3 }, files.json("config.json")) }

      assert_equal [CONFIG, "/elsewhere"], server.requests
      assert_equal ["config.json"], Dir.children(files.folder)
      assert_match %r{downloading owner/model/config.json: 1 of 1 kB}, log.string
    end
  end

  test "an optional file that the model lacks is asked for once" do
    with_hub({}) do |files, server|
      2.times { assert_empty files.json("1_Pooling/config.json", optional: true) }

      assert_equal 1, server.requests.size
    end
  end

  test "a download that fails says why, leaves no file, and is not taken for an absence" do
    { answer("{}", length: 9) => /ended after 2 of 9 bytes/, answer("", status: 503) => /answered 503/,
      answer("<p>", headers: ["Content-Type: text/html"]) => /a web page/, redirect(CONFIG) => /redirected more than/,
      "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n" => /end of file/,
      "" => /end of file/ }.each do |response, why|
      with_hub(CONFIG => response) do |files|
        assert_error(ModelError, why) { files.config }
        assert_error(ModelError, why) { files.json("config.json", optional: true) }
        assert_empty Dir.glob("#{files.folder}/*")
      end
    end
  end

  test "a download that is interrupted leaves no file" do
    with_hub(CONFIG => answer("{}")) do |files, server|
      assert_raises(Interrupt) { Download.save(server.url + CONFIG, "#{files.folder}/config.json") { raise Interrupt } }
      assert_empty Dir.children(files.folder)
    end
  end

  test "a name that is neither a folder nor a model says both" do
    with_hub({}) { |files| assert_error(ModelError, %r{no folder owner/model, and .* answered 404}) { files.config } }
    ["../model", "a/b/c", "a b", ""].each { |name| assert_error(ModelError, /neither/) { ModelFiles.new(name) } }
    assert_error(ModelError, /give the model's folder/) { ModelFiles.new(__FILE__) }
  end

  test "a folder's files are read as they are, and a missing or damaged one is named" do
    Dir.mktmpdir do |folder|
      File.write("#{folder}/config.json", "\uFEFF{\"name\":\r\n\"é\"}")
      File.write("#{folder}/tokenizer.json", "{\"model\":")
      files = ModelFiles.new(folder)

      assert_equal({ "name" => "é" }, files.config)
      assert_empty files.json("other.json", optional: true)
      assert_error(ModelError, /has no model.safetensors/) { files.weights }
      assert_error(ModelError, /tokenizer.json is damaged/) { files.json("tokenizer.json") }
    end
  end

  private

  def answer(...) = LoopbackServer.answer(...)

  def redirect(path) = answer("", status: 302, headers: ["Location: #{path}"])

  def with_hub(answers)
    log = StringIO.new
    LoopbackServer.open(answers) do |server|
      Dir.mktmpdir { |cache| yield ModelFiles.new("owner/model", hub: server.url, cache:, log:), server, log }
    end
  end
end
