//! Certificates as release 0.1.0 wrote them, and what small changes do to them.

use std::sync::atomic::{AtomicUsize, Ordering};

use creases_certificate::{Certificate, Claim, Splits};
use creases_checker::{Rejection, SplitError, check, check_until};

fn stored() -> impl Iterator<Item = Certificate> {
    let files: [&[u8]; 5] = [
        include_bytes!("stored/no_biases.json"),
        include_bytes!("stored/twins.json"),
        include_bytes!("stored/ternary_in_eight_dimensions.json"),
        include_bytes!("stored/space.json"),
        include_bytes!("stored/embedding.json"),
    ];
    files.into_iter().map(|bytes| Certificate::from_json(bytes).unwrap())
}

fn splits(certificate: &mut Certificate) -> &mut Splits {
    match &mut certificate.claim {
        Claim::Regions(proof) => &mut proof.splits,
        Claim::Embedding(proof) => &mut proof.splits,
        _ => panic!("a claim without splits"),
    }
}

#[test]
fn they_are_accepted() {
    for certificate in stored() {
        assert_eq!(check(&certificate).err(), None);
    }
}

#[test]
fn no_split_can_be_dropped_or_repeated() {
    for mut certificate in stored() {
        let nodes = splits(&mut certificate).clone();
        let is_twig =
            |&at: &usize| !nodes[at].is_empty() && nodes[at + 1..at + 3].concat().is_empty();
        let twigs: Vec<_> = (0..nodes.len() - 2).filter(is_twig).collect();
        assert!(twigs.len() > 4);
        for at in twigs {
            *splits(&mut certificate) = [&nodes[..at], &nodes[at + 2..]].concat();
            let verdict = check(&certificate);
            assert!(
                matches!(verdict, Err(Rejection::Split(SplitError::NotAffine { node, .. })) if node == at)
            );
            *splits(&mut certificate) = [&nodes[..at + 2], &nodes[at..]].concat();
            assert_eq!(check(&certificate), Err(SplitError::EmptyPart { node: at + 2 }.into()));
        }
    }
}

#[test]
fn a_check_can_be_stopped_midway() {
    for certificate in stored() {
        let polls = AtomicUsize::new(0);
        let verdict = check_until(&certificate, &|| polls.fetch_add(1, Ordering::Relaxed) >= 5);
        assert_eq!(verdict, Err(Rejection::Stopped));
    }
}
