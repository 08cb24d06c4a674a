package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A real OpenSSH server on loopback, with its files in one folder. It runs as inetd would run it,
 * one process for each connection to a port that the test holds, so no port is ever raced for. The
 * relay in between can fall silent.
 *
 * <p>Sessions find stand-ins for {@code id} and {@code sudo} first on their PATH, so that the tests
 * run the same under any account and leave the machine's sudoers alone.
 */
final class Sshd implements AutoCloseable {
  static final String USER = System.getProperty("user.name");
  static final Duration PATIENCE = Duration.ofMinutes(2);

  final Path folder;
  final AtomicInteger connections = new AtomicInteger();
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile CountDownLatch thawed = new CountDownLatch(0);

  Sshd(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(folder.resolve("bin"));
    if (USER.equals("root")) {
      // As root sshd confines itself to this empty folder, which its service would have made.
      Files.createDirectories(Path.of("/run/sshd"));
    }
    program("id", "echo 0");
    keygen("host", "-t", "ed25519", "-N", "");
    authorize(keygen("key", "-t", "ed25519", "-N", ""));
    configure();
    Thread.ofPlatform().daemon().start(this::accept);
  }

  /** Applies to later connections. These lines win over the defaults. */
  void configure(String... lines) throws IOException {
    Files.writeString(
        folder.resolve("sshd_config"),
        String.join("\n", lines)
            + """

            SetEnv HOME=@ PATH=@/bin:/usr/bin:/bin
            HostKey @/host
            AuthorizedKeysFile @/authorized_keys
            StrictModes no
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            PermitUserRC no
            """
                .replace("@", folder.toString()));
  }

  void program(String name, String script) throws IOException {
    Path file = folder.resolve("bin").resolve(name);
    Files.writeString(file, "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  Path keygen(String name, String... options) throws IOException {
    Path file = folder.resolve(name);
    Files.deleteIfExists(file);
    exec(
        Map.of(),
        Stream.concat(
                Stream.of("ssh-keygen", "-q", "-a", "1", "-f", file.toString()), Stream.of(options))
            .toArray(String[]::new));
    return file;
  }

  Path authorize(Path key) throws IOException {
    Files.writeString(
        folder.resolve("authorized_keys"),
        Files.readString(Path.of(key + ".pub")),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    return key;
  }

  static String exec(Map<String, String> environment, String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    return output;
  }

  int port() {
    return listener.getLocalPort();
  }

  /** With the key that is authorized from the start. */
  Logins login() {
    return Logins.at(port()).keyFile(folder.resolve("key"));
  }

  /** Passes nothing on, yet takes connections, like a host without CPU to spare. */
  void freeze() {
    thawed = new CountDownLatch(1);
  }

  void thaw() {
    thawed.countDown();
  }

  void dropConnections() {
    sockets.forEach(Quietly::close);
  }

  void stopListening() throws IOException {
    listener.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        socket.setTcpNoDelay(true);
        // Both are taken first: a relay closes the socket of a caller that hangs up at once.
        InputStream fromCaller = socket.getInputStream();
        OutputStream toCaller = socket.getOutputStream();
        sockets.add(socket);
        connections.incrementAndGet();
        Process sshd =
            new ProcessBuilder(
                    "/usr/sbin/sshd", "-i", "-f", folder + "/sshd_config", "-E", "/dev/null")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        relay(fromCaller, sshd.getOutputStream());
        relay(sshd.getInputStream(), toCaller);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Sshd.class).debug("No more connections", e);
    }
  }

  private void relay(InputStream from, OutputStream to) {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              byte[] buffer = new byte[64 << 10];
              try (from;
                  to) {
                for (int size = from.read(buffer); size >= 0; size = from.read(buffer)) {
                  thawed.await();
                  to.write(buffer, 0, size);
                  to.flush();
                }
              } catch (IOException | InterruptedException e) {
                LoggerFactory.getLogger(Sshd.class).debug("A connection ended: {}", e.toString());
              }
            });
  }

  @Override
  public void close() throws IOException {
    stopListening();
    dropConnections();
    thaw();
  }
}
