package dev.slipway.ssh;

import dev.slipway.core.text.Secret;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.sshd.client.auth.UserAuthFactory;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractive;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.password.PasswordAuthenticationReporter;
import org.apache.sshd.client.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.client.auth.pubkey.PublicKeyIdentity;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKey;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.signature.SignatureFactoriesManager;
import org.jspecify.annotations.Nullable;

/** The ways to log in that one connection tries, and the record of how each went. */
final class Authentication {
  private final Route route;
  private final Identities.Keyring keyring;
  private final Deadline deadline;
  private final List<String> tried = new CopyOnWriteArrayList<>();
  private volatile boolean passwordSent;

  Authentication(Route route, Identities.Keyring keyring, Deadline deadline) {
    this.route = route;
    this.keyring = keyring;
    this.deadline = deadline;
  }

  List<UserAuthFactory> methods() {
    if (!route.login().password().isSet()) {
      return List.of(new Keys());
    }
    return route.namesKey()
        ? List.of(new Keys(), UserAuthPasswordFactory.INSTANCE, new Prompts())
        : List.of(UserAuthPasswordFactory.INSTANCE, new Prompts(), new Keys());
  }

  void prepare(ClientSession session) {
    Secret password = route.login().password();
    if (!password.isSet()) {
      return;
    }
    session.addPasswordIdentity(password.reveal());
    session.setPasswordAuthenticationReporter(
        new PasswordAuthenticationReporter() {
          @Override
          public void signalAuthenticationAttempt(
              ClientSession unused, String service, String old, boolean changed, String next) {
            notePassword();
          }
        });
  }

  private void notePassword() {
    passwordSent = true;
    tried.add("the password was refused");
  }

  /** What was tried, as clauses, once all has failed. */
  String story() {
    List<String> clauses = new ArrayList<>(tried);
    if (route.login().password().isSet() && !passwordSent) {
      clauses.add("the server did not ask for the password");
    }
    return clauses.isEmpty()
        ? "no password is given, and there is no key that the server would take"
        : String.join("; ", clauses);
  }

  private final class Keys extends UserAuthPublicKeyFactory {
    @Override
    public UserAuthPublicKey createUserAuth(ClientSession unused) {
      return new UserAuthPublicKey() {
        @Override
        protected Iterator<PublicKeyIdentity> createPublicKeyIterator(
            ClientSession session, SignatureFactoriesManager signatures) {
          return new Identities(keyring, route, session, deadline, tried::add);
        }
      };
    }
  }

  /**
   * Keyboard-interactive. A password is sent once, since each failure counts towards a lock-out.
   */
  private final class Prompts extends UserAuthKeyboardInteractiveFactory {
    @Override
    public UserAuthKeyboardInteractive createUserAuth(ClientSession unused) {
      return new UserAuthKeyboardInteractive() {
        @Override
        protected boolean sendAuthDataRequest(ClientSession session, String service)
            throws Exception {
          return !passwordSent && super.sendAuthDataRequest(session, service);
        }

        @Override
        protected String @Nullable [] getUserResponses(
            String name, String instruction, String language, String[] prompts, boolean[] echo) {
          if (prompts.length == 0) {
            return prompts;
          }
          if (prompts.length == 1 && !echo[0] && !passwordSent) {
            notePassword();
            return new String[] {route.login().password().reveal()};
          }
          tried.add(
              "the server asks \""
                  + prompts[prompts.length - 1].strip()
                  + "\", which only a person can answer");
          return null;
        }
      };
    }
  }
}
