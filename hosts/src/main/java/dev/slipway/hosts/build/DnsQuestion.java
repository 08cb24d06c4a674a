package dev.slipway.hosts.build;

import dev.slipway.cluster.recipe.Sh;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Asks a name server from a host that has no DNS tools, through bash's own UDP sockets. */
final class DnsQuestion {
  private static final int HEADER_BYTES = 12;

  private DnsQuestion() {}

  /** A script that prints the answer's bytes in hexadecimal, if one comes. */
  static String script(String server, String name) {
    ByteArrayOutputStream question = new ByteArrayOutputStream();
    question.writeBytes(
        HexFormat.of().parseHex("5377" + "0100" + "0001" + "0000" + "0000" + "0000"));
    for (String label : name.split("\\.")) {
      question.write(label.length());
      question.writeBytes(label.getBytes(StandardCharsets.US_ASCII));
    }
    int type = server.contains(":") ? 28 : 1;
    question.writeBytes(new byte[] {0, 0, (byte) type, 0, 1});
    // dd sends it as one datagram; bash's printf would split it at every line feed.
    return """
        exec 3<>/dev/udp/%s/53 || exit
        printf '%s' | dd bs=512 iflag=fullblock status=none >&3
        timeout 0.5 dd bs=512 count=1 status=none <&3 | od -An -v -tx1
        """
        .formatted(
            Sh.quote(server), HexFormat.of().withPrefix("\\x").formatHex(question.toByteArray()));
  }

  /** Whether the output is an answer with no error and at least one record. */
  static boolean isAnswered(String output) {
    byte[] answer = HexFormat.of().parseHex(output.replaceAll("\\s", ""));
    return answer.length > HEADER_BYTES
        && (answer[2] & 0x80) != 0
        && (answer[3] & 0x0f) == 0
        && (answer[6] | answer[7]) != 0;
  }
}
