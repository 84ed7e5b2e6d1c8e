<!-- kgannot's demo. The articles are model-written, and are not Wikipedia's. -->
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="tr">
  <siteinfo><sitename>kgannot demo</sitename><dbname>trwiki</dbname><case>first-letter</case></siteinfo>
  <page>
    <title>Orhan Pamuk</title><ns>0</ns><id>1</id>
    <revision><id>1</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">{{Yazar bilgi kutusu
| ad = Orhan Pamuk
| doğum_yeri = [[İstanbul]]
}}
'''Orhan Pamuk''' (d. {{doğum tarihi|1952|6|7}}, [[İstanbul]]), Türk [[yazar]]. Pamuk, mimarlık öğrenimini yarıda bıraktı ve İstanbul Üniversitesi'nde gazetecilik okudu. Romanlarının çoğu doğduğu kentte geçer.

== Ödülleri ==
2006'da [[Nobel Edebiyat Ödülü]]'nü almak için İsveç'e gitti.&lt;ref&gt;Ödül töreni aralık ayında yapılır.&lt;/ref&gt;

== Kaynakça ==
{{kaynakça}}
[[Kategori:Türk romancılar]]</text>
    </revision>
  </page>
  <page>
    <title>Yaşar Kemal</title><ns>0</ns><id>2</id>
    <revision><id>2</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Yaşar Kemal''', köylülerin yaşamını anlatan romanlarıyla tanınan bir yazar ve gazetecidir. En bilinen kitabı ''İnce Memed'' birçok dile çevrildi. Yaşar Kemal, 28 Şubat 2015'te İstanbul'da öldü.</text>
    </revision>
  </page>
  <page>
    <title>Mustafa Kemal Atatürk</title><ns>0</ns><id>3</id>
    <revision><id>3</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Mustafa Kemal Atatürk''' (d. 1881, [[Selanik]] - ö. {{ölüm tarihi ve yaşı|1938|11|10|1881|5|19}}), [[Türkiye]]'nin kurucusu ve ilk cumhurbaşkanıdır. [[I. Dünya Savaşı]]'nda subay olarak görev yaptı. Atatürk, 1920'de Ankara'da açılan Türkiye Büyük Millet Meclisi'nin ilk başkanı seçildi.</text>
    </revision>
  </page>
  <page>
    <title>II. Mehmed</title><ns>0</ns><id>4</id>
    <revision><id>4</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''II. Mehmed''', [[Osmanlı İmparatorluğu]]'nun yedinci padişahıdır. 30 Mart 1432'de Edirne'de doğdu. 1453'te İstanbul'u aldıktan sonra Fatih Sultan Mehmed adıyla anıldı.</text>
    </revision>
  </page>
  <page>
    <title>Mimar Sinan</title><ns>0</ns><id>5</id>
    <revision><id>5</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Mimar Sinan''', 16. yüzyılda [[Osmanlı İmparatorluğu|Osmanlı]] sarayının başmimarıydı. [[Edirne]]'de yaptığı cami, ustalık eseri sayılır. Sinan 1588'de İstanbul'da öldü.</text>
    </revision>
  </page>
  <page>
    <title>Marie Curie</title><ns>0</ns><id>6</id>
    <revision><id>6</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Marie Curie''', radyoaktivite üzerine çalışan bir [[fizikçi]] ve kimyagerdir. 7 Kasım 1867'de Varşova'da doğdu ve öğrenim için Polonya'dan [[Paris]]'e taşındı. Curie, 1903'te eşi Pierre Curie ile birlikte Nobel Fizik Ödülü'nü aldı.</text>
    </revision>
  </page>
  <page>
    <title>Albert Einstein</title><ns>0</ns><id>7</id>
    <revision><id>7</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Albert Einstein''', görelilik kuramını geliştiren Alman fizikçidir. 14 Mart 1879'da Almanya'nın Ulm kentinde doğdu. Einstein, 1933'te [[Berlin]]'deki görevini bırakıp [[Amerika Birleşik Devletleri|ABD]]'ye yerleşti.</text>
    </revision>
  </page>
  <page>
    <title>Ludwig van Beethoven</title><ns>0</ns><id>8</id>
    <revision><id>8</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Ludwig van Beethoven''', 1770'te [[Bonn]]'da doğmuş bir besteci ve piyanisttir. Yaşamının çoğunu Avusturya'nın başkenti Viyana'da geçirdi. Beethoven son eserlerini neredeyse hiç duymadan yazdı.</text>
    </revision>
  </page>
  <page>
    <title>Lionel Messi</title><ns>0</ns><id>9</id>
    <revision><id>9</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Lionel Messi''' (d. 24 Haziran 1987), Arjantinli [[futbolcu]]. Çocuk yaşta İspanya'ya taşındı ve [[FC Barcelona]]'nın altyapısında yetişti. Messi, 2022'de Arjantin ile dünya şampiyonu oldu.</text>
    </revision>
  </page>
  <page>
    <title>Türkiye</title><ns>0</ns><id>10</id>
    <revision><id>10</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Türkiye''', topraklarının çoğu [[Anadolu]]'da bulunan bir ülkedir. Başkenti Ankara, en kalabalık kenti ise [[İstanbul]]'dur. Cumhuriyet 29 Ekim 1923'te ilan edildi. Ülke 1952'den beri NATO üyesidir.</text>
    </revision>
  </page>
  <page>
    <title>İstanbul</title><ns>0</ns><id>11</id>
    <revision><id>11</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">[[Dosya:Kent.jpg|küçükresim|[[İstanbul Boğazı]]'ndan bir görünüm]]
'''İstanbul''', [[Avrupa]] ile [[Asya]]'nın birleştiği yerde kurulmuş bir kenttir. İstanbul Boğazı kenti ikiye ayırır. Kent, yüzyıllar boyunca Osmanlı İmparatorluğu'nun başkentiydi.</text>
    </revision>
  </page>
  <page>
    <title>Ankara</title><ns>0</ns><id>12</id>
    <revision><id>12</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Ankara''', Türkiye'nin başkentidir. [[Anadolu]]'nun ortasında, denizden yaklaşık {{dönüştür|900|m|ft}} yüksekte yer alır. [[Türkiye Büyük Millet Meclisi]] ile bakanlıklar Ankara'dadır.</text>
    </revision>
  </page>
  <page>
    <title>İzmir</title><ns>0</ns><id>13</id>
    <revision><id>13</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''İzmir''', [[Ege Denizi]] kıyısında bir liman kentidir. Türkiye'nin üçüncü büyük kenti olan İzmir'den incir ve üzüm ihraç edilir. Yazları sıcak ve kurak geçer.</text>
    </revision>
  </page>
  <page>
    <title>Bursa</title><ns>0</ns><id>14</id>
    <revision><id>14</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Bursa''', [[Marmara Denizi]]'nin güneyinde bir kenttir. 14. yüzyılda [[Osmanlı Devleti]]'ne başkentlik yaptı. Bursa bugün ipeği ve otomobil fabrikalarıyla bilinir.</text>
    </revision>
  </page>
  <page>
    <title>Paris</title><ns>0</ns><id>15</id>
    <revision><id>15</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Paris''', Fransa'nın başkenti ve en büyük kentidir. Ziyaretçiler en çok Eyfel Kulesi'ni ve [[Louvre Müzesi]]'ni görmek ister. Kentin ortasından Sen Nehri geçer.</text>
    </revision>
  </page>
  <page>
    <title>İstanbul Boğazı</title><ns>0</ns><id>16</id>
    <revision><id>16</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''İstanbul Boğazı''', [[Karadeniz]]'i [[Marmara Denizi]]'ne bağlayan su yoludur. Uzunluğu yaklaşık 30&amp;nbsp;km'dir. İki yakayı üç asma köprü birleştirir.</text>
    </revision>
  </page>
  <page>
    <title>Kızılırmak</title><ns>0</ns><id>17</id>
    <revision><id>17</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Kızılırmak''', tamamı Türkiye'de akan en uzun ırmaktır. [[Anadolu]]'da geniş bir yay çizdikten sonra Karadeniz'e dökülür. Uzunluğu {{formatnum:1355}} kilometredir.</text>
    </revision>
  </page>
  <page>
    <title>Van Gölü</title><ns>0</ns><id>18</id>
    <revision><id>18</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Van Gölü''', Türkiye'nin en büyük gölüdür. Suyu tuzlu ve sodalıdır. Gölün kuzeydoğusunda [[Ağrı Dağı]] yükselir.</text>
    </revision>
  </page>
  <page>
    <title>Ağrı Dağı</title><ns>0</ns><id>19</id>
    <revision><id>19</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Ağrı Dağı''', {{formatnum:5137}} metrelik doruğuyla Türkiye'nin en yüksek dağıdır. Volkanik dağın tepesi yıl boyunca buzla kaplıdır.</text>
    </revision>
  </page>
  <page>
    <title>Ayasofya</title><ns>0</ns><id>20</id>
    <revision><id>20</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Ayasofya''', İstanbul'da 537 yılında kilise olarak açılmış bir yapıdır. [[II. Mehmed|Fatih]] kenti aldıktan sonra camiye çevrildi. 16. yüzyılda [[Mimar Sinan]] yapıyı payandalarla güçlendirdi.</text>
    </revision>
  </page>
  <page>
    <title>Topkapı Sarayı</title><ns>0</ns><id>21</id>
    <revision><id>21</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Topkapı Sarayı''', II. Mehmed'in İstanbul'da yaptırdığı saraydır. [[Ayasofya]]'nın hemen arkasında yer alır. Yapı 1924'ten beri müzedir.</text>
    </revision>
  </page>
  <page>
    <title>Eyfel Kulesi</title><ns>0</ns><id>22</id>
    <revision><id>22</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Eyfel Kulesi''' ({{dil-fr|tour Eiffel}}), Paris'te demirden bir kuledir. Gustave Eiffel'in şirketi kuleyi 1889'da tamamladı. Yapı zamanla Fransa'nın simgesi oldu.</text>
    </revision>
  </page>
  <page>
    <title>Louvre Müzesi</title><ns>0</ns><id>23</id>
    <revision><id>23</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Louvre Müzesi''', Paris'te eski bir sarayda 1793'te açıldı. Louvre'un en çok ilgi gören eseri, [[Leonardo da Vinci]]'nin ''Mona Lisa'' tablosudur.</text>
    </revision>
  </page>
  <page>
    <title>Mona Lisa</title><ns>0</ns><id>24</id>
    <revision><id>24</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''''Mona Lisa''''', Leonardo da Vinci'nin Floransa'da yapmaya başladığı bir portredir. Tablo 1911'de Louvre Müzesi'nden çalındı ve iki yıl sonra [[İtalya]]'da bulundu.</text>
    </revision>
  </page>
  <page>
    <title>Titanik (film, 1997)</title><ns>0</ns><id>25</id>
    <revision><id>25</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''''Titanik''''', James Cameron'ın yönettiği 1997 yapımı bir filmdir. Başrolleri Leonardo DiCaprio ile Kate Winslet paylaşır. Kanada doğumlu Cameron, filmde [[RMS Titanic]] gemisinin batışını anlatır.</text>
    </revision>
  </page>
  <page>
    <title>Baba (film)</title><ns>0</ns><id>26</id>
    <revision><id>26</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''''Baba''''', Francis Ford Coppola'nın 1972'de gösterime giren filmidir. Marlon Brando, New York'ta bir suç ailesinin başındaki adamı canlandırır. En küçük oğlunu ise Al Pacino oynar.</text>
    </revision>
  </page>
  <page>
    <title>Hamlet</title><ns>0</ns><id>27</id>
    <revision><id>27</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''''Hamlet''''', İngiliz yazar William Shakespeare'in bir trajedisidir. Oyunda genç bir prens, babasının öcünü almaya çalışır. Shakespeare'in en uzun oyunu olan ''Hamlet'''in ilk temsilleri [[Londra]]'da verildi.</text>
    </revision>
  </page>
  <page>
    <title>The Beatles</title><ns>0</ns><id>28</id>
    <revision><id>28</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''The Beatles''', 1960'ta Liverpool'da kurulan bir İngiliz rock grubudur. Şarkıların çoğunu John Lennon ile Paul McCartney yazdı. Grup, ''[[Abbey Road]]'' albümünden kısa süre sonra dağıldı.</text>
    </revision>
  </page>
  <page>
    <title>Abbey Road</title><ns>0</ns><id>29</id>
    <revision><id>29</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''''Abbey Road''''', The Beatles'ın 26 Eylül 1969'da çıkan albümüdür. Adını, stüdyonun [[Londra]]'da bulunduğu caddeden alır. Kapakta John Lennon ve arkadaşları bir yaya geçidinden geçer.</text>
    </revision>
  </page>
  <page>
    <title>Galatasaray</title><ns>0</ns><id>30</id>
    <revision><id>30</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Galatasaray''', 1905'te İstanbul'da lise öğrencilerinin kurduğu bir futbol kulübüdür. Süper Lig'de oynayan takımın ezelî rakibi [[Fenerbahçe]]'dir. Galatasaray, 2000 yılında [[Arsenal]]'i yenerek [[Avrupa]]'da kupa kazandı.</text>
    </revision>
  </page>
  <page>
    <title>Fenerbahçe</title><ns>0</ns><id>31</id>
    <revision><id>31</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Fenerbahçe''', 1907'de kurulmuş bir İstanbul kulübüdür. Renkleri sarı ve laciverttir. Takım, [[Galatasaray]] gibi Süper Lig'in bütün sezonlarında yer aldı.
{| class="wikitable"
|-
| Kuruluş || 1907
|}</text>
    </revision>
  </page>
  <page>
    <title>İstanbul Üniversitesi</title><ns>0</ns><id>32</id>
    <revision><id>32</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''İstanbul Üniversitesi''', Türkiye'nin en köklü devlet üniversitelerinden biridir. Bugünkü adını 1933'te aldı. O yıllarda [[Almanya]]'dan gelen birçok bilim insanı burada ders verdi. Mezunları arasında Orhan Pamuk da vardır.</text>
    </revision>
  </page>
  <page>
    <title>Türk Hava Yolları</title><ns>0</ns><id>33</id>
    <revision><id>33</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Türk Hava Yolları''' (THY), merkezi İstanbul'da olan bir hava yolu şirketidir. 20 Mayıs 1933'te [[Ankara]]'da beş uçakla kuruldu. THY bugün yüzden fazla ülkeye uçar.</text>
    </revision>
  </page>
  <page>
    <title>Türkiye Büyük Millet Meclisi</title><ns>0</ns><id>34</id>
    <revision><id>34</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Türkiye Büyük Millet Meclisi''' (TBMM), ülkenin yasama organıdır. İlk toplantısını 23 Nisan 1920'de Ankara'da yaptı. TBMM'nin ilk başkanı [[Atatürk]]'tü.</text>
    </revision>
  </page>
  <page>
    <title>Birleşmiş Milletler</title><ns>0</ns><id>35</id>
    <revision><id>35</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Birleşmiş Milletler''' (BM), barışı korumak amacıyla 24 Ekim 1945'te kurulan uluslararası örgüttür. Genel merkezi New York'tadır. [[Türkiye]], örgütün kurucu üyelerindendir.</text>
    </revision>
  </page>
  <page>
    <title>I. Dünya Savaşı</title><ns>0</ns><id>36</id>
    <revision><id>36</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''I. Dünya Savaşı''', 28 Temmuz 1914'te [[Avrupa]]'da başladı. Osmanlı İmparatorluğu savaşa Almanya'nın yanında girdi. Çarpışmalar, 11 Kasım 1918'de Fransa'da imzalanan ateşkesle sona erdi.</text>
    </revision>
  </page>
  <page>
    <title>Nobel Edebiyat Ödülü</title><ns>0</ns><id>37</id>
    <revision><id>37</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Nobel Edebiyat Ödülü''', 1901'den beri İsveç'te verilen bir ödüldür. Ödülü kazanan ilk Türk yazar Orhan Pamuk'tur.</text>
    </revision>
  </page>
  <page>
    <title>Jüpiter</title><ns>0</ns><id>38</id>
    <revision><id>38</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Jüpiter''', çoğunlukla hidrojen ve helyumdan oluşan dev bir gezegendir. En büyük uydusu Ganymede'yi 1610'da Galileo Galilei keşfetti. Jüpiter kendi çevresinde yaklaşık on saatte döner.</text>
    </revision>
  </page>
  <page>
    <title>Linux</title><ns>0</ns><id>39</id>
    <revision><id>39</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Linux''', Linus Torvalds'ın 1991'de başlattığı özgür bir işletim sistemidir. Torvalds o sırada üniversite öğrencisiydi. Bugün sunucuların büyük bölümünde Linux çalışır.</text>
    </revision>
  </page>
  <page>
    <title>Baklava</title><ns>0</ns><id>40</id>
    <revision><id>40</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">'''Baklava''', ince yufkaların arasına ceviz ya da fıstık konarak yapılan şerbetli bir tatlıdır. Bugünkü biçimini Osmanlı İmparatorluğu'nun saray mutfağında aldı. [[Gaziantep]]'te baklava fıstıkla yapılır.</text>
    </revision>
  </page>
  <page>
    <title>Atatürk</title><ns>0</ns><id>41</id><redirect title="Mustafa Kemal Atatürk" />
    <revision><id>41</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">#YÖNLENDİRME [[Mustafa Kemal Atatürk]]</text>
    </revision>
  </page>
  <page>
    <title>Osmanlı Devleti</title><ns>0</ns><id>42</id><redirect title="Osmanlı İmparatorluğu" />
    <revision><id>42</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">#YÖNLENDİRME [[Osmanlı İmparatorluğu]]</text>
    </revision>
  </page>
  <page>
    <title>Konstantiniyye</title><ns>0</ns><id>43</id><redirect title="İstanbul" />
    <revision><id>43</id><model>wikitext</model><format>text/x-wiki</format>
      <text xml:space="preserve">#YÖNLENDİRME [[İstanbul]]</text>
    </revision>
  </page>
</mediawiki>
