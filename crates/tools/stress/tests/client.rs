use cfkit_stress::protocol::{receive, send};

#[test]
fn every_source_file_is_listed() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, cfkit_stress::SOURCES.map(|(name, _)| name));
}

#[test]
fn a_message_survives_whatever_else_is_printed() {
    let message = vec![b"\0cfkit-stress 1:1\n".to_vec(), Vec::new(), vec![0xFF; 3]];
    let mut stream = b"running 1 test\n\xffno newline".to_vec();
    send(&mut stream, &message).unwrap();
    assert_eq!(receive(&mut &stream[..]), Some(message));
}
