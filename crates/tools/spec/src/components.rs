//! Which vertices are joined: a union-find structure.

pub struct Components {
    parents: Vec<usize>,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self { parents: (0..vertices).collect() }
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// Puts the component of `vertex` under the root of `other`. Returns false if they were joined already.
    pub fn join(&mut self, vertex: usize, other: usize) -> bool {
        let (root, other_root) = (self.root(vertex), self.root(other));
        self.parents[root] = other_root;
        root != other_root
    }
}
