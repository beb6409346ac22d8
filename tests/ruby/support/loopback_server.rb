# frozen_string_literal: true

require "socket"

# An HTTP server for one test, which gives set answers, and 404 for any other path.
class LoopbackServer
  def self.answer(body, status: 200, length: body.bytesize, headers: [])
    "#{["HTTP/1.1 #{status} Status", "Content-Length: #{length}", *headers].join("\r\n")}\r\n\r\n".b + body.b
  end

  # @param answers [Hash{String => String}] a whole response for each path
  def self.open(answers)
    server = new(answers)
    yield server
  ensure
    server&.close
  end

  # @return [Array<String>] the paths that have been asked for
  attr_reader :requests

  def initialize(answers)
    @requests = []
    @socket = TCPServer.new("127.0.0.1", 0)
    @thread = Thread.new { loop { serve(@socket.accept, answers) } }
  end

  def url = "http://127.0.0.1:#{@socket.addr[1]}"

  def close
    @thread.kill.join
    @socket.close
  end

  private

  def serve(client, answers)
    requests << client.gets("\r\n\r\n").split[1]
    client.write(answers.fetch(requests.last) { LoopbackServer.answer("", status: 404) })
  ensure
    client.close
  end
end
