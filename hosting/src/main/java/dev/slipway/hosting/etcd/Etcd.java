package dev.slipway.hosting.etcd;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Tls;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.X509TrustManager;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.ByteString;

/**
 * The keys below one prefix. It speaks gRPC, which every etcd serves; the numbers are those of the
 * fields in etcd's rpc.proto. Whatever goes wrong is a {@link Failure}.
 */
public final class Etcd implements AutoCloseable {
  public static final String UNREACHABLE = "etcd-unreachable";

  private static final MediaType GRPC = MediaType.get("application/grpc");
  private static final int PAGE = 500;

  // etcd takes 128 operations and 1.5 MiB in one request.
  private static final int BATCH_KEYS = 100;
  private static final int BATCH_BYTES = 512 << 10;

  private final String url;
  private final String prefix;
  private final ByteString end;
  private final OkHttpClient http;

  record Member(long id, String peerUrl, boolean hasStarted) {}

  /**
   * Connects to nothing until the first call.
   *
   * @param prefix as the API server's {@code --etcd-prefix}
   */
  public Etcd(String url, String authorityPem, Identity client, String prefix) {
    this.url = url;
    this.prefix = prefix + "/";
    // The character after the slash.
    end = ByteString.encodeUtf8(prefix + "0");
    X509TrustManager trust = Tls.trusting(authorityPem);
    http =
        new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .sslSocketFactory(Tls.context(trust, client).getSocketFactory(), trust)
            .connectTimeout(Duration.ofSeconds(5))
            .readTimeout(Duration.ofMinutes(1))
            .writeTimeout(Duration.ofMinutes(1))
            .build();
  }

  public long revision() {
    return revisionOf(call("KV/Range", everything().with(3, 1)));
  }

  /** Keys that expire, such as those of Events, are left out. */
  public Snapshot read() {
    long revision = revision();
    List<Snapshot.Entry> entries = new ArrayList<>();
    String from = prefix;
    Message page;
    do {
      page =
          call(
              "KV/Range",
              new Message()
                  .with(1, ByteString.encodeUtf8(from))
                  .with(2, end)
                  .with(3, PAGE)
                  .with(4, revision));
      for (ByteString encoded : page.repeated(2)) {
        Message pair = parse(encoded);
        String key = pair.bytes(1).utf8();
        if (pair.number(6) == 0) {
          entries.add(new Snapshot.Entry(key.substring(prefix.length()), pair.bytes(5)));
        }
        from = key + "\0";
      }
    } while (page.number(3) != 0);
    return new Snapshot(revision, entries);
  }

  public void erase() {
    call("KV/DeleteRange", everything());
  }

  /** Leaves exactly these keys, and reads them back. No API server may run meanwhile. */
  public void replace(List<Snapshot.Entry> entries) {
    erase();
    Message batch = new Message();
    int keys = 0;
    int bytes = 0;
    for (Snapshot.Entry entry : entries) {
      if (keys == BATCH_KEYS || (keys > 0 && bytes + entry.value().size() > BATCH_BYTES)) {
        call("KV/Txn", batch);
        batch = new Message();
        keys = 0;
        bytes = 0;
      }
      Message put =
          new Message().with(1, ByteString.encodeUtf8(prefix + entry.key())).with(2, entry.value());
      batch.with(2, new Message().with(2, put));
      keys++;
      bytes += entry.value().size();
    }
    call("KV/Txn", batch);
    if (!read().entries().equals(entries)) {
      throw new Failure(
          Finding.error(
              "restore-unverified",
              url,
              "etcd does not hold what was just written to it.",
              "Stop whatever else writes below " + prefix + ", then run the same command again."));
    }
  }

  /** As a quorum has agreed on them. */
  List<Member> members() {
    return call("Cluster/MemberList", new Message().with(1, 1)).repeated(2).stream()
        .map(this::parse)
        .map(
            member ->
                new Member(member.number(1), member.bytes(3).utf8(), member.bytes(2).size() > 0))
        .toList();
  }

  void remove(Member member) {
    call("Cluster/MemberRemove", new Message().with(1, member.id()));
  }

  void add(String peerUrl) {
    call("Cluster/MemberAdd", new Message().with(1, ByteString.encodeUtf8(peerUrl)));
  }

  private Message everything() {
    return new Message().with(1, ByteString.encodeUtf8(prefix)).with(2, end);
  }

  private long revisionOf(Message answer) {
    return parse(answer.bytes(1)).number(3);
  }

  private Message parse(ByteString encoded) {
    try {
      return Message.parse(encoded);
    } catch (IOException e) {
      throw failed("etcd-refused", "gave an answer that cannot be read", e);
    }
  }

  private Message call(String method, Message request) {
    ByteString encoded = request.encode();
    ByteString framed =
        new Buffer().writeByte(0).writeInt(encoded.size()).write(encoded).readByteString();
    Request post =
        new Request.Builder()
            .url(url + "/etcdserverpb." + method)
            .header("TE", "trailers")
            .post(RequestBody.create(framed, GRPC))
            .build();
    try (Response response = http.newCall(post).execute()) {
      ByteString answer = response.body().byteString();
      // An answer without a message has its trailers among its headers.
      Headers ending =
          response.header("grpc-status") == null ? response.trailers() : response.headers();
      if (!"0".equals(ending.get("grpc-status")) || answer.size() < 5) {
        throw failed(
            "etcd-refused",
            "refused",
            new IOException(
                Objects.toString(ending.get("grpc-message"), "HTTP " + response.code())));
      }
      return parse(answer.substring(5));
    } catch (SSLHandshakeException | SSLPeerUnverifiedException e) {
      throw failed("etcd-untrusted", "and Slipway do not accept each other's certificates", e);
    } catch (IOException e) {
      throw failed(UNREACHABLE, "does not answer", e);
    }
  }

  private Failure failed(String code, String how, IOException cause) {
    return new Failure(
        Finding.error(
            code,
            url,
            "The hub's etcd %s: %s.".formatted(how, Reasons.of(cause)),
            "Check that it runs and that its certificates are current: `slipway up` and `slipway fleet init` repair a hub's own. Then run the same command again."),
        cause);
  }

  @Override
  public void close() {
    http.connectionPool().evictAll();
  }
}
