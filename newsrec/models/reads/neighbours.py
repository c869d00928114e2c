"""The models that pool similar readers: k-means, collaborative filtering and shared topics."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from newsrec.models.reads.base import Floats, ReadsData, ReadsModel, Rows, dense_columns
from newsrec.warehouse.runs import SEED

PAPER_CLUSTERS = 23
_READERS_CLUSTERED = 5000  # at most; the rest join the nearest centre
_DIRECTIONS = 50
_READERS_AT_ONCE = 1024


def _inverse(lengths: Floats) -> Floats:
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)


def _unit_columns(columns: Floats) -> Floats:
    return columns * _inverse(np.linalg.norm(columns, axis=0))


def _unit_rows(reads: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(_inverse(np.sqrt(reads.sum(axis=1)))) @ reads


def _profile_recipes(data: ReadsData) -> sparse.csr_array:
    """Reads, scaled so that `recipes @ terms` is each reader's TF-IDF profile at length 1.

    Profiles are far larger than reads, so they are used through this product, and never all held at once.
    """
    starts = range(0, data.reads.shape[0], _READERS_AT_ONCE)
    squares = [(data.reads[i : i + _READERS_AT_ONCE] @ data.terms).power(2).sum(axis=1) for i in starts]
    return sparse.diags_array(_inverse(np.sqrt(np.concatenate(squares)))) @ data.reads


@dataclass
class KMeans(ReadsModel):
    """Clusters readers' TF-IDF profiles. The score is a story's cosine with the centre nearest to the reader.

    A reader with no profile gets the centre of all readers.
    """

    k: int = PAPER_CLUSTERS

    def _prepare(self) -> None:
        recipes = _profile_recipes(self.data.crowd)
        members = recipes[recipes.sum(axis=1) > 0]
        drawn = members[np.sort(np.random.default_rng(SEED).permutation(members.shape[0])[:_READERS_CLUSTERED])]
        centres = self._centre_cosines(drawn, self._cluster(drawn))
        self._cosines = np.hstack([centres, self._centre_cosines(members, np.zeros(members.shape[0], np.int64))])
        if self.data.pooled:  # each reader joins the centre nearest to all that they read
            recipes = _profile_recipes(self.data)
        self.clusters = np.where(recipes.sum(axis=1) > 0, (recipes @ centres).argmax(axis=1), -1)

    def _cluster(self, members: sparse.csr_array) -> Rows:
        """k-means along the profiles' main directions, which is many times faster than along every term."""
        if members.shape[0] <= self.k:
            return np.arange(members.shape[0])
        # Threads would add up in any order. The warning is for readers so alike that some clusters stay empty.
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            places, lengths, _ = randomized_svd(members @ self.data.terms, _DIRECTIONS, n_iter=1, random_state=SEED)
            return cluster.KMeans(self.k, random_state=SEED).fit_predict(normalize(places * lengths))

    def _centre_cosines(self, members: sparse.csr_array, clusters: Rows) -> Floats:
        """Stories x clusters."""
        shape = (clusters.max(initial=0) + 1, len(clusters))
        belongs = sparse.csr_array((np.ones(len(clusters), np.float32), (clusters, np.arange(len(clusters)))), shape)
        return self.data.terms @ _unit_columns(self.data.terms.T @ dense_columns(belongs @ members))

    def _score(self, rows: Rows) -> Floats:
        return self._cosines[:, self.clusters[rows]]


@dataclass
class Collaborative(ReadsModel):
    """The score is the share of a reader's nearest neighbours who read the story, weighted by their similarity.

    Similarity adds two cosines: of the stories read, and of the TF-IDF profiles. A reader with no neighbours gets
    the share of all readers.
    """

    neighbours: int = 50

    def _prepare(self) -> None:
        crowd = self.data.crowd
        self._recipes, self._unit_reads = _profile_recipes(crowd), _unit_rows(crowd.reads)
        self._own_recipes = _profile_recipes(self.data) if self.data.pooled else self._recipes
        self._rows_in_crowd = np.append(crowd.reader_rows(self.data.user_ids), -1)
        self._overall = crowd.reads.sum(axis=0) / np.float32(crowd.reads.shape[0])

    def _score(self, rows: Rows) -> Floats:
        terms = self.data.terms
        similarity = self._unit_reads @ dense_columns(_unit_rows(self.data.reads[rows]))
        similarity += self._recipes @ (terms @ (terms.T @ dense_columns(self._own_recipes[rows])))
        similarity[self._rows_in_crowd[rows], np.arange(len(rows))] = 0
        last = -min(self.neighbours, len(similarity))
        similarity *= similarity >= np.partition(similarity, last, axis=0)[last]
        totals = similarity.sum(axis=0)
        shares = dense_columns(sparse.csr_array((similarity * _inverse(totals)).T) @ self.data.crowd.reads)
        shares[:, totals == 0] = self._overall[:, None]
        return shares


@dataclass
class SharedTopics(ReadsModel):
    """The score is the cosine of a story's topic shares with those of everything that the reader read."""

    shares: Floats  # stories x topics

    def _prepare(self) -> None:
        self._unit_shares = _unit_columns(self.shares.T).T

    def _score(self, rows: Rows) -> Floats:
        return self._unit_shares @ _unit_columns((self.data.reads[rows] @ self.shares).T)
