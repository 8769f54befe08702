package rulebook.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Map;

/** The worker's end of the channel: one JSON value on each line. */
final class Channel {
  private final SocketChannel socket;
  private final BufferedReader lines;

  Channel(String path) throws IOException {
    socket = SocketChannel.open(UnixDomainSocketAddress.of(path));
    lines = new BufferedReader(Channels.newReader(socket, UTF_8));
  }

  Json.Fields receive() throws IOException {
    String line = lines.readLine();
    if (line == null) {
      throw new IOException("Rulebook has closed the channel");
    }
    return Json.read(line);
  }

  void send(Map<String, ?> message) throws IOException {
    // A step may have left the thread interrupted, which would close the socket.
    Thread.interrupted();
    var bytes = ByteBuffer.wrap((Json.write(message) + "\n").getBytes(UTF_8));
    while (bytes.hasRemaining()) {
      socket.write(bytes);
    }
  }
}
