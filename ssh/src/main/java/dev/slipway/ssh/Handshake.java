package dev.slipway.ssh;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.UserAuthFactory;
import org.apache.sshd.client.future.AuthFuture;
import org.apache.sshd.client.future.ConnectFuture;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.client.session.ClientSessionImpl;
import org.apache.sshd.client.session.SessionFactory;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.io.IoSession;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.jspecify.annotations.Nullable;

/** One attempt to connect and log in. It follows how far it gets, to explain a failure. */
final class Handshake implements SessionListener {
  private static final AttributeRepository.AttributeKey<Handshake> KEY =
      new AttributeRepository.AttributeKey<>();

  private final String host;

  private final Route route;
  private final HostKeys.Expectation hostKey;
  private final Deadline deadline;
  private final Authentication authentication;
  private volatile boolean greeted;
  private volatile boolean verified;
  private volatile String firstLine = "";

  private volatile @Nullable Failure refusal;

  Handshake(String host, Route route, HostKeys hostKeys, Identities.Keyring keyring) {
    this.host = host;

    this.route = route;
    hostKey = hostKeys.expect(host, route);
    deadline = Deadline.after(route.login().connectTimeout());
    authentication = new Authentication(route, keyring, deadline);
  }

  /** Makes a client hand each session, before its first packet, to the handshake that began it. */
  static void attachTo(SshClient client) {
    client.setSessionFactory(
        new SessionFactory(client) {
          @Override
          protected ClientSessionImpl doCreateSession(IoSession connection) throws Exception {
            return new ClientSessionImpl(client, connection) {
              // The constructor asks for these, before any listener could set them.
              @Override
              public List<UserAuthFactory> getUserAuthFactories() {
                return of(this).authentication.methods();
              }
            };
          }
        });
    client.addSessionListener(
        new SessionListener() {
          @Override
          public void sessionCreated(Session session) {
            session.addSessionListener(of((ClientSession) session));
          }
        });
    client.setServerKeyVerifier((session, _, key) -> of(session).verify(key));
  }

  private static Handshake of(ClientSession session) {
    return session.getConnectionContext().getAttribute(KEY);
  }

  SshTransport direct(SshClient client) throws InterruptedException {
    IOException failure = new UnknownHostException("its name does not resolve");
    for (InetAddress address : resolve()) {
      InetSocketAddress target = new InetSocketAddress(address, route.port());
      try {
        return logIn(connect(client, target), timeout -> knock(target, timeout));
      } catch (IOException e) {
        failure = e;
      }
    }
    throw unreachable(failure);
  }

  /** MINA connects only to sockets, so a loopback port stands in for the tunnel until it has. */
  SshTransport through(SshClient client, Transport bastion) throws InterruptedException {
    try {
      Transport.Duplex tunnel = bastion.connect(route.address(), route.port(), deadline.left());
      AtomicReference<Transport.@Nullable Duplex> unclaimed = new AtomicReference<>(tunnel);
      try (Forwarder port =
          new Forwarder(
              host,
              () ->
                  Optional.ofNullable(unclaimed.getAndSet(null))
                      .orElseThrow(() -> new IOException("the tunnel is taken")))) {
        return logIn(
            connect(client, port.address()),
            timeout -> bastion.connect(route.address(), route.port(), timeout).hangUp().run());
      } finally {
        if (unclaimed.getAndSet(null) != null) {
          tunnel.hangUp().run();
        }
      }
    } catch (IOException e) {
      if (e instanceof Transport.Declined declined && declined.forbidden()) {
        throw new Failure(
            Forwarder.forbidden(
                host, "the bastion " + requireNonNull(route.via()).endpoint(), route.endpoint()));
      }
      throw unreachable(e);
    }
  }

  private static void knock(InetSocketAddress target, Duration timeout) throws IOException {
    try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
      socket.connect(target, Math.toIntExact(timeout.toMillis()));
    }
  }

  /** On another thread, since a resolver heeds neither time-outs nor interrupts. */
  private List<InetAddress> resolve() throws InterruptedException {
    if (route.address().isBlank()) {
      throw unreachable(new UnknownHostException("it has no address"));
    }
    FutureTask<InetAddress[]> lookup =
        new FutureTask<>(() -> InetAddress.getAllByName(route.address()));
    Thread.startVirtualThread(lookup);
    try {
      return List.of(lookup.get(deadline.left().toNanos(), TimeUnit.NANOSECONDS));
    } catch (TimeoutException _) {
      throw unreachable(new UnknownHostException("its name does not resolve" + within()));
    } catch (ExecutionException _) {
      return List.of();
    }
  }

  private ClientSession connect(SshClient client, SocketAddress target)
      throws IOException, InterruptedException {
    ConnectFuture connecting =
        client.connect(route.user(), target, AttributeRepository.ofKeyValuePair(KEY, this), null);
    boolean done = false;
    try {
      done = Futures.awaitDone(connecting, deadline.left());
    } finally {
      if (!done) {
        connecting.cancel();
      }
    }
    if (!done) {
      throw new SocketTimeoutException();
    }
    if (!connecting.isConnected()) {
      throw new IOException(reason(connecting.getException()));
    }
    return connecting.getSession();
  }

  private SshTransport logIn(ClientSession session, Heartbeat.Knock knock)
      throws InterruptedException {
    boolean loggedIn = false;
    try {
      authentication.prepare(session);
      AuthFuture login = session.auth();
      if (!Futures.awaitDone(login, deadline.left())) {
        throw explain(new SocketTimeoutException());
      }
      loggedIn = login.isSuccess();
      if (!loggedIn) {
        throw explain(login.getException());
      }
      return new SshTransport(session, knock);
    } catch (IOException | IllegalStateException e) {
      throw explain(e);
    } finally {
      if (!loggedIn) {
        session.close(true);
      }
    }
  }

  private boolean verify(PublicKey key) {
    try {
      hostKey.verify(HostKey.of(key));
      verified = true;
      return true;
    } catch (Failure e) {
      refusal = e;
      return false;
    }
  }

  @Override
  public void sessionPeerIdentificationLine(Session session, String line, List<String> earlier) {
    if (firstLine.isEmpty()) {
      firstLine = line.substring(0, Math.min(line.length(), 80)).replaceAll("[^ -~]", "?");
    }
  }

  @Override
  public void sessionPeerIdentificationReceived(
      Session session, String version, List<String> earlier) {
    greeted = true;
  }

  @Override
  public void sessionNegotiationOptionsCreated(
      Session session, Map<KexProposalOption, String> proposal) {
    proposal.put(KexProposalOption.SERVERKEYS, String.join(",", hostKey.algorithms()));
  }

  private Failure explain(@Nullable Throwable cause) {
    Failure refused = refusal;
    if (refused != null) {
      return refused;
    }
    String reason = reason(cause);
    // An sshd that is out of start-up slots says so in place of its greeting.
    boolean foreign =
        !firstLine.isEmpty()
            && !firstLine.contains("MaxStartups")
            && !firstLine.startsWith("Not allowed");
    if (!greeted && (foreign || reason.contains("identification"))) {
      return failure(
          "host-not-ssh",
          "What answers for %s at %s is not an SSH server%s."
              .formatted(host, route.endpoint(), foreign ? ": it says \"" + firstLine + "\"" : ""),
          "Check the address and the port.");
    }
    int code = cause instanceof SshException ssh ? ssh.getDisconnectCode() : 0;
    if (code == SshConstants.SSH2_DISCONNECT_KEY_EXCHANGE_FAILED) {
      return failure(
          "ssh-handshake-failed",
          "The key exchange with %s at %s failed: %s.".formatted(host, route.endpoint(), reason),
          "Allow a current key exchange, cipher and host key type in its sshd_config.");
    }
    if (verified && code != 0) {
      boolean exhausted = code == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE;
      return loginRefused(exhausted ? "" : "; then the connection ended with \"" + reason + "\"");
    }
    return unreachable(
        cause instanceof SocketTimeoutException late
            ? late
            : new IOException("the connection ended before the login did (" + reason + ")"));
  }

  private Failure loginRefused(String ending) {
    return failure(
        "ssh-login-refused",
        "The user %s cannot log in to %s at %s: %s%s."
            .formatted(route.user(), host, route.endpoint(), authentication.story(), ending),
        "Check the user, and give a password or a key that is in that user's authorized_keys."
            + " A locked key needs its passphrase, or ssh-add.");
  }

  private Failure unreachable(IOException cause) {
    String reason = reason(cause);
    String fix = "Check the address, that the machine is on, and that no firewall is in the way.";
    if (cause instanceof SocketTimeoutException) {
      reason = (greeted ? "the login does not finish" : "no SSH server answers") + within();
    } else if (reason.contains("refused")) {
      fix = "Check that sshd runs there, and on that port.";
    }
    Route via = route.via();
    return failure(
        "host-unreachable",
        "There is no way to %s at %s%s: %s."
            .formatted(
                host, route.endpoint(), via == null ? "" : " from " + via.endpoint(), reason),
        fix);
  }

  private String within() {
    return " within " + route.login().connectTimeout().toSeconds() + " s";
  }

  private Failure failure(String code, String message, String fix) {
    return new Failure(Finding.error(code, host, message, fix));
  }

  private static String reason(@Nullable Throwable failure) {
    if (failure != null && failure.getCause() != null) {
      return reason(failure.getCause());
    }
    String text = failure == null ? null : failure.getMessage();
    return text == null || text.isEmpty()
        ? "the connection was closed"
        : Character.toLowerCase(text.charAt(0)) + text.substring(1);
  }
}
