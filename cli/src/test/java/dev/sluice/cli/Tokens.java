package dev.sluice.cli;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.time.Instant;
import java.util.Date;

/** Makes buyers' tokens, as a shop's login service would. */
public final class Tokens {
  private Tokens() {}

  /** A token that a {@link Shop} accepts for an hour. */
  public static String of(String buyer) {
    return signed(claims(buyer), Shop.JWT_SECRET);
  }

  public static JWTClaimsSet.Builder claims(String buyer) {
    return new JWTClaimsSet.Builder()
        .subject(buyer)
        .expirationTime(Date.from(Instant.now().plusSeconds(3600)));
  }

  public static String signed(JWTClaimsSet.Builder claims, String secret) {
    try {
      return signed(claims, new JWSHeader(JWSAlgorithm.HS256), new MACSigner(secret));
    } catch (JOSEException e) {
      throw new IllegalArgumentException(e);
    }
  }

  public static String signed(JWTClaimsSet.Builder claims, JWSHeader header, JWSSigner signer)
      throws JOSEException {
    SignedJWT token = new SignedJWT(header, claims.build());
    token.sign(signer);
    return token.serialize();
  }
}
