package dev.slipway.local;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Keys;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.state.AtomicFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The keys of one control plane. CAs are made once; leaves are reissued before they expire. */
public final class Pki {
  /** Each CA guards one door: a user's certificate opens neither etcd nor an aggregated API. */
  public enum Authority {
    CLUSTER("ca"),
    ETCD("etcd-ca"),
    FRONT_PROXY("front-proxy-ca");

    private final String stem;

    Authority(String stem) {
      this.stem = stem;
    }

    public String certificateName() {
      return stem + ".crt";
    }

    public String keyName() {
      return stem + ".key";
    }
  }

  /** The files that are made once, and that nothing can make again. */
  public static final List<String> KEPT =
      Stream.concat(
              Stream.of(Authority.values())
                  .flatMap(it -> Stream.of(it.certificateName(), it.keyName())),
              Stream.of(Pki.TOKEN_KEY, Pki.TOKEN_PUBLIC_KEY))
          .toList();

  private static final String TOKEN_KEY = "sa.key";
  private static final String TOKEN_PUBLIC_KEY = "sa.pub";

  public static final Duration LIFETIME = Duration.ofDays(365);
  public static final Duration RENEW_WITHIN = Duration.ofDays(90);
  private static final String KEY_HEADER = "-----BEGIN PRIVATE KEY-----";

  private final Path folder;

  public Pki(Path folder) {
    this.folder = folder;
  }

  /** Makes the CAs and the token signing key, all or none, unless they were made before. */
  void createOnce(String cluster) throws IOException {
    if (Files.notExists(folder)) {
      adopt(newKeys(cluster));
    }
  }

  /** The texts of {@link #KEPT} for a new control plane. */
  public static SortedMap<String, String> newKeys(String cluster) {
    SortedMap<String, String> keys = new TreeMap<>();
    for (Authority authority : Authority.values()) {
      Identity made = CertificateAuthority.create(cluster + "-" + authority.stem).identity();
      keys.put(authority.certificateName(), made.certificatePem());
      keys.put(authority.keyName(), made.keyPem());
    }
    KeyPair tokens = Keys.generate();
    keys.put(TOKEN_KEY, Keys.privatePem(tokens));
    keys.put(TOKEN_PUBLIC_KEY, Keys.publicPem(tokens));
    return keys;
  }

  /** The stored texts of {@link #KEPT}. */
  public SortedMap<String, String> keys() throws IOException {
    SortedMap<String, String> keys = new TreeMap<>();
    for (String name : KEPT) {
      keys.put(name, Files.readString(folder.resolve(name)));
    }
    return keys;
  }

  /** Stores the texts of {@link #KEPT}, all or none, where there are none yet. */
  public void adopt(Map<String, String> keys) throws IOException {
    Pki draft = new Pki(folder.resolveSibling(folder.getFileName() + ".draft"));
    for (String name : KEPT) {
      AtomicFiles.writeText(draft.folder.resolve(name), requireNonNull(keys.get(name)));
    }
    Files.move(draft.folder, folder, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * A stored CA.
   *
   * @throws Failure if it is lost, since a new one would shut out all who trust the old
   */
  public CertificateAuthority authority(Authority authority) {
    try {
      Identity stored =
          new Identity(
              Files.readString(certificateFile(authority)), Files.readString(keyFile(authority)));
      Pem.certificates(stored.certificatePem());
      Pem.privateKey(stored.keyPem());
      return new CertificateAuthority(stored);
    } catch (IOException | IllegalArgumentException e) {
      throw new Failure(
          Finding.error(
              "ca-damaged",
              certificateFile(authority).toString(),
              "This CA or its key is missing or damaged, and a CA is never replaced.",
              "Restore both files from a backup, or start afresh with `slipway down --purge`."),
          e);
    }
  }

  /** The leaf stored under the name, issued first if it is absent, damaged or near its end. */
  public Identity leaf(String name, Authority signer, Subject subject) throws IOException {
    CertificateAuthority authority = authority(signer);
    Optional<Identity> current =
        read(leafFile(name))
            .filter(leaf -> authority.vouchesFor(leaf, Instant.now().plus(RENEW_WITHIN)));
    if (current.isPresent()) {
      return current.get();
    }
    Identity issued = authority.issue(subject, LIFETIME);
    AtomicFiles.writeText(leafFile(name), issued.certificatePem() + issued.keyPem());
    return issued;
  }

  /** The leaf in a file, unless that is absent or damaged. */
  public static Optional<Identity> read(Path leafFile) throws IOException {
    if (Files.notExists(leafFile)) {
      return Optional.empty();
    }
    return parse(Files.readString(leafFile, StandardCharsets.ISO_8859_1));
  }

  /** The leaf in the text of such a file, unless that is damaged. */
  public static Optional<Identity> parse(String pem) {
    int key = pem.indexOf(KEY_HEADER);
    return key < 0 || !pem.endsWith("-----END PRIVATE KEY-----\n")
        ? Optional.empty()
        : Optional.of(new Identity(pem.substring(0, key), pem.substring(key)));
  }

  /** Certificate and key share one file, so that no crash can leave half of a new pair. */
  public Path leafFile(String name) {
    return folder.resolve(name + ".pem");
  }

  Path certificateFile(Authority authority) {
    return folder.resolve(authority.certificateName());
  }

  Path keyFile(Authority authority) {
    return folder.resolve(authority.keyName());
  }

  Path tokenKeyFile() {
    return folder.resolve(TOKEN_KEY);
  }

  Path tokenPublicKeyFile() {
    return folder.resolve(TOKEN_PUBLIC_KEY);
  }
}
