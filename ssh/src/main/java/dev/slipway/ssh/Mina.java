package dev.slipway.ssh;

import java.security.Provider;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.util.security.AbstractSecurityProviderRegistrar;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.common.util.security.eddsa.generic.EdDSASupport;
import org.apache.sshd.core.CoreModuleProperties;

/** Sets up Apache MINA to start fast, and to read nothing of the user's by itself. */
final class Mina {
  static {
    System.setProperty(SecurityUtils.SECURITY_PROVIDER_REGISTRARS, "none");
    SecurityUtils.registerSecurityProvider(new JdkRegistrar());
  }

  private Mina() {}

  static SshClient start() {
    SshClient client =
        ClientBuilder.builder()
            .keyExchangeFactories(
                Stream.of(
                        BuiltinDHFactories.curve25519,
                        BuiltinDHFactories.curve25519_libssh,
                        BuiltinDHFactories.ecdhp256,
                        BuiltinDHFactories.ecdhp384,
                        BuiltinDHFactories.ecdhp521,
                        BuiltinDHFactories.dhg14_256,
                        BuiltinDHFactories.dhg16_512,
                        BuiltinDHFactories.dhgex256)
                    .map(ClientBuilder.DH2KEX)
                    .toList())
            // The JDK's AES is fast only under the optimising compiler, which commands run without.
            // There ChaCha20 takes under a third of AES-GCM's CPU.
            .cipherFactories(
                List.of(
                    BuiltinCiphers.cc20p1305_openssh,
                    BuiltinCiphers.aes128gcm,
                    BuiltinCiphers.aes256gcm,
                    BuiltinCiphers.aes128ctr,
                    BuiltinCiphers.aes256ctr))
            .hostConfigEntryResolver(HostConfigEntryResolver.EMPTY)
            .build();
    client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
    CoreModuleProperties.TCP_NODELAY.set(client, true);
    CoreModuleProperties.PASSWORD_PROMPTS.set(client, 1);
    // Handshake and Heartbeat decide when to give up.
    CoreModuleProperties.AUTH_TIMEOUT.set(client, Duration.ZERO);
    CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
    CoreModuleProperties.IO_CONNECT_TIMEOUT.set(client, Duration.ofHours(1));
    CoreModuleProperties.WAIT_FOR_SPACE_TIMEOUT.set(client, Duration.ofHours(1));
    Handshake.attachTo(client);
    client.start();
    return client;
  }

  /** Claims no algorithm, so that all come from the JDK's providers. */
  private static final class JdkRegistrar extends AbstractSecurityProviderRegistrar {
    JdkRegistrar() {
      super("SunEC");
    }

    @Override
    public boolean isSupported() {
      return true;
    }

    @Override
    public Provider getSecurityProvider() {
      return Security.getProvider(getName());
    }

    @Override
    public Optional<EdDSASupport<?, ?>> getEdDSASupport() {
      return Optional.of(new JdkEd25519());
    }
  }
}
