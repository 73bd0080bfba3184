/**
 * The PRIVATE node. {@code Contributions} bounds what each person adds, {@code Release} derives randomness from the
 * secret, {@code GeometricNoise} samples exactly, and {@code PrivateNode} puts them together.
 */
@NullMarked
package io.qdag.privacy;

import org.jspecify.annotations.NullMarked;
