package dev.slipway.ssh;

import dev.slipway.core.text.Reasons;
import dev.slipway.core.text.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.sshd.client.auth.pubkey.KeyAgentIdentity;
import org.apache.sshd.client.auth.pubkey.KeyPairIdentity;
import org.apache.sshd.client.auth.pubkey.PublicKeyIdentity;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.jspecify.annotations.Nullable;

/** The keys to offer in one login. None is read before the host has refused those ahead of it. */
final class Identities implements Iterator<PublicKeyIdentity> {
  /** Where a user's keys are. The agent's socket is "" if there is none. */
  record Keyring(Path home, String agentSocket, PrivateKeys keys) {}

  private record Offer(String name, PublicKeyIdentity identity) {
    PublicKey key() {
      return identity.getKeyIdentity().getPublic();
    }
  }

  private static final List<String> USUAL_FILES = List.of("id_ed25519", "id_ecdsa", "id_rsa");

  private final Keyring keyring;
  private final Secret passphrase;
  private final ClientSession session;
  private final Deadline deadline;
  private final Consumer<String> tried;
  private final Deque<Runnable> sources = new ArrayDeque<>();
  private final Deque<Offer> offers = new ArrayDeque<>();
  private final Set<String> seen = new HashSet<>();
  private @Nullable List<Offer> inAgent;

  /** Each key that is offered, or cannot be, is described to {@code tried}. */
  Identities(
      Keyring keyring,
      Route route,
      ClientSession session,
      Deadline deadline,
      Consumer<String> tried) {
    this.keyring = keyring;
    this.passphrase = route.login().passphrase();
    this.session = session;
    this.deadline = deadline;
    this.tried = tried;
    Secret inline = route.login().privateKey();
    if (inline.isSet()) {
      sources.add(() -> addKey("the inline key", inline.reveal(), null));
    }
    Stream.ofNullable(route.keyFile()).forEach(file -> sources.add(() -> addFile(file)));
    // A server allows few attempts, and guesses must not use up the one that the password needs.
    if (!route.namesKey() || !route.login().password().isSet()) {
      addUsersOwn(route);
    }
  }

  private void addUsersOwn(Route route) {
    route.identityFiles().forEach(file -> sources.add(() -> addFile(file)));
    if (!route.identitiesOnly()) {
      sources.add(() -> agentKeys().forEach(this::add));
    }
    if (!route.namesKey() && route.identityFiles().isEmpty()) {
      USUAL_FILES.stream()
          .map(keyring.home().resolve(".ssh")::resolve)
          .filter(Files::exists)
          .forEach(file -> sources.add(() -> addFile(file)));
    }
  }

  @Override
  public boolean hasNext() {
    while (offers.isEmpty() && !sources.isEmpty()) {
      sources.remove().run();
    }
    return !offers.isEmpty();
  }

  @Override
  public PublicKeyIdentity next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Offer offer = offers.remove();
    tried.accept(offer.name() + " was refused");
    return offer.identity();
  }

  private void add(Offer offer) {
    if (seen.add(KeyUtils.getKeyType(offer.key()) + KeyUtils.getFingerPrint(offer.key()))) {
      offers.add(offer);
    }
  }

  private void addFile(Path file) {
    try {
      addKey("the key " + file, PrivateKeys.read(file), file);
    } catch (IOException e) {
      tried.accept("the key " + file + " cannot be read: " + Reasons.of(e));
    }
  }

  private void addKey(String name, String text, @Nullable Path file) {
    try {
      KeyPair pair = keyring.keys().decode(text, passphrase);
      if (beside(file, "-cert.pub").orElse(null) instanceof OpenSshCertificate certificate) {
        add(offer("the certificate of " + name, new KeyPair(certificate, pair.getPrivate())));
      }
      add(offer(name, pair));
    } catch (IOException e) {
      // The agent may hold a key that is locked here, or of which the file is the public half.
      PrivateKeys.publicKeyIn(text)
          .or(() -> beside(file, ".pub"))
          .flatMap(
              key ->
                  agentKeys().stream()
                      .filter(held -> KeyUtils.compareKeys(held.key(), key))
                      .findFirst())
          .ifPresentOrElse(
              this::add, () -> tried.accept(name + " cannot be used: " + e.getMessage()));
    }
  }

  private Offer offer(String name, KeyPair pair) {
    return new Offer(name, new KeyPairIdentity(session, session, pair));
  }

  private static Optional<PublicKey> beside(@Nullable Path file, String suffix) {
    try {
      return file == null
          ? Optional.empty()
          : PrivateKeys.publicKeyIn(PrivateKeys.read(Path.of(file + suffix)));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private List<Offer> agentKeys() {
    if (inAgent == null) {
      inAgent = keyring.agentSocket().isEmpty() ? List.of() : askAgent();
    }
    return inAgent;
  }

  private List<Offer> askAgent() {
    List<Offer> held = new ArrayList<>();
    try {
      Agent agent = new Agent(keyring.agentSocket(), deadline);
      for (Map.Entry<PublicKey, String> key : agent.getIdentities()) {
        held.add(
            new Offer(
                "the agent's key " + KeyUtils.getFingerPrint(key.getKey()),
                new KeyAgentIdentity(agent, key.getKey(), key.getValue())));
      }
      if (held.isEmpty()) {
        tried.accept("the agent holds no keys");
      }
    } catch (IOException e) {
      tried.accept("the agent at " + keyring.agentSocket() + " cannot be used: " + Reasons.of(e));
    }
    return held;
  }
}
