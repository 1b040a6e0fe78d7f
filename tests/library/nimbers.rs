//! The field of nimbers.

use grundy::{Nimber, mex};
use proptest::prelude::*;

use super::*;

#[test]
fn the_product_is_that_of_the_mex_definition() {
    const LEN: usize = 66;
    let mut products = [[0_u64; LEN]; LEN];
    for (left, right) in (0..LEN).flat_map(|left| (0..LEN).map(move |right| (left, right))) {
        let pairs = (0..left).flat_map(|lesser| (0..right).map(move |other| (lesser, other)));
        let options = pairs
            .map(|(lesser, other)| products[lesser][right] ^ products[left][other] ^ products[lesser][other]);
        products[left][right] = mex(options).0;
        assert_eq!(Nimber(left as u64) * Nimber(right as u64), Nimber(products[left][right]));
    }
    // OEIS A051775.
    assert_eq!(products[7][..8], [0, 7, 9, 14, 10, 13, 3, 4]);
}

fn nimber() -> impl Strategy<Value = Nimber> {
    (any::<u64>(), prop_oneof![Just(0), 0..64]).prop_map(|(bits, shift)| Nimber(bits >> shift))
}

#[test]
fn the_laws_of_a_field_hold() {
    check(
        2_000,
        500,
        (nimber(), nimber(), nimber(), any::<u32>(), any::<u32>()),
        |(a, b, c, first, second)| {
            prop_assert_eq!((a * b, a * b * c, a * (b + c)), (b * a, a * (b * c), a * b + a * c));
            prop_assert_eq!(
                (a * Nimber::ONE, a * Nimber::ZERO, a.sqrt() * a.sqrt(), (a * a).sqrt()),
                (a, Nimber::ZERO, a, a)
            );
            prop_assert_eq!((a * b).checked_div(b), (b != Nimber::ZERO).then_some(a));
            prop_assert_eq!(
                a.pow(first.into()) * a.pow(second.into()),
                a.pow(u64::from(first) + u64::from(second))
            );
            prop_assert_eq!(a.inverse(), (a != Nimber::ZERO).then(|| a.pow(u64::MAX - 1)));
            prop_assert_eq!([a, b, c].iter().product::<Nimber>(), a * b * c);
            // No option of the mex definition has the product's value.
            let (lesser, other) = (Nimber(c.0 % a.0.max(1)), Nimber(u64::from(first) % b.0.max(1)));
            prop_assert!(a.0.min(b.0) == 0 || lesser * b + a * other + lesser * other != a * b);
            Ok(a.0.min(b.0) >> 32 > 0)
        },
    );
}

#[test]
fn a_fermat_power_multiplies_as_conway_says() {
    for power in (0..6).map(|doublings| 1_u64 << (1 << doublings)) {
        assert_eq!(
            (Nimber(power).pow(2), Nimber(power) * Nimber(power - 1)),
            (Nimber(power / 2 * 3), Nimber(power * (power - 1)))
        );
    }
}

#[test]
fn inverses_and_roots_are_the_published_ones() {
    // OEIS A051917 and A160679.
    assert!(
        (1..20)
            .map(|n| Nimber(n).inverse().unwrap().0)
            .eq([1, 3, 2, 15, 12, 9, 11, 10, 6, 8, 7, 5, 14, 13, 4, 170, 160, 109, 107])
    );
    assert!(
        (0..20)
            .map(|n| Nimber(n).sqrt().0)
            .eq([0, 1, 3, 2, 7, 6, 4, 5, 14, 15, 13, 12, 9, 8, 10, 11, 30, 31, 29, 28])
    );
    // From an independent computation.
    for (value, square, inverse, root) in [
        (1 << 63, 16_017_865_340_936_038_689, 12_513_565_293_448_600_917, 16_753_531_353_454_084_096),
        (u64::MAX, 11_290_409_524_105_353_207, 221_865_125_609_472, 13_308_621_735_066_724_477),
    ] {
        assert_eq!(
            [Nimber(value).pow(2), Nimber::ONE / Nimber(value), Nimber(value).sqrt()],
            [square, inverse, root].map(Nimber)
        );
    }
    let value = Nimber(0x0123_4567_89AB_CDEF);
    assert_eq!(
        [value * Nimber(!value.0), Nimber::ONE / value, value.sqrt()].map(u64::from),
        [11_502_181_049_096_567_310, 5_234_438_414_396_234_100, 131_587_889_046_589_984]
    );
    assert_eq!((Nimber::ZERO.inverse(), Nimber::ZERO.pow(0)), (None, Nimber::ONE));
}
